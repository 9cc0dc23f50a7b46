package io.tidings.docs.examples;

import io.tidings.Incoming;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.transaction.Transactional;

class MigratingExamples {
    record Order(String id) {}

    interface Invoices {
        void open(Order order);
    }

    @MessageDriven(
            activationConfig = {
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "jms/orders"),
                @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue")
            })
    public class OrderListener implements MessageListener {
        @Inject
        Invoices invoices;

        @Override
        public void onMessage(Message message) {
            try {
                invoices.open(message.getBody(Order.class));
            } catch (JMSException e) {
                throw new EJBException(e);
            }
        }
    }

    @ApplicationScoped
    public class Billing {
        @Transactional
        void charge(@Incoming Order order, Invoices invoices) {
            invoices.open(order);
        }
    }
}
