package io.tidings.docs.examples;

import io.tidings.MessageType;
import io.tidings.spi.IMessageSerializer;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.xml.bind.JAXB;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;

class WireFormatExamples {
    @MessageType(value = "order-submitted", aliases = "com.acme.OrderPlaced")
    public record OrderSubmitted(String orderId, BigDecimal total, Instant placedAt) {}

    @ApplicationScoped
    public class XmlSerializer implements IMessageSerializer {
        @Override
        public String contentType() {
            return "application/xml";
        }

        @Override
        public byte[] serialize(Object message) {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            JAXB.marshal(message, body);
            return body.toByteArray();
        }

        @Override
        public Object deserialize(byte[] body, Type type) {
            return JAXB.unmarshal(new ByteArrayInputStream(body), (Class<?>) type);
        }
    }
}
