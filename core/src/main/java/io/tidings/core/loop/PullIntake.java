package io.tidings.core.loop;

import io.tidings.DestinationDeclaration;
import io.tidings.core.connection.Connection;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.ISupportsPull;
import java.time.Duration;
import java.util.List;

/** An intake that asks for messages. */
final class PullIntake extends Intake {
    private final IMessageReceiver receiver;
    private final Connection connection;

    PullIntake(Connection connection, DestinationDeclaration source) {
        this.connection = connection;
        this.receiver = connection.require(ISupportsPull.class, "receiving").openReceiver(source);
    }

    @Override
    List<Delivery> take(Demand demand, Duration wait) {
        return receiver.receive(demand.messages(), demand.bytes(), wait);
    }

    @Override
    List<Delivery> halt() {
        return List.of();
    }

    @Override
    boolean isPushed() {
        return false;
    }

    @Override
    void wakeUp() {
        receiver.wakeUp();
    }

    @Override
    void closeTransportSide() {
        connection.outsideTransaction(() -> {
            receiver.close();
            return true;
        });
    }
}
