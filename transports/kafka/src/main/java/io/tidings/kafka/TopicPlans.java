package io.tidings.kafka;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;

/** How each kind of topic is made. */
record TopicPlans(Broker broker) {
    private static final int SAFE_REPLICATION = 3;

    NewTopic mainTopic(String name, DestinationDeclaration declared) {
        return topic(name, partitions(declared), broker.settings().maxRecordSize(), Map.of());
    }

    NewTopic ownedTopic(Address.Source source, String name) {
        int size = broker.settings().maxCopySize();
        if (name.equals(broker.names().retry(source))) {
            Map<String, String> configs = new HashMap<>(retention(Retries.MAX_DELAY));
            configs.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
            return topic(name, Retries.LEVELS, size, configs);
        }
        if (name.equals(broker.names().dead(source))) {
            return topic(name, 1, size, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
        }
        return topic(
                name,
                broker.cluster()
                        .partitions(List.of(broker.names().main(source)))
                        .size(),
                size,
                Map.of());
    }

    /** Adds the replication, which takes a request to find and so is left until something is missing. */
    void create(Collection<NewTopic> topics) {
        if (topics.isEmpty()) {
            return;
        }
        Integer configured = broker.settings().replicationFactor();
        int replicas = configured != null
                ? configured
                : Math.min(SAFE_REPLICATION, broker.cluster().brokers());
        List<NewTopic> replicated = new ArrayList<>();
        for (NewTopic topic : topics) {
            Map<String, String> configs = new HashMap<>(topic.configs());
            configs.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas >= SAFE_REPLICATION ? "2" : "1");
            replicated.add(new NewTopic(topic.name(), topic.numPartitions(), (short) replicas).configs(configs));
        }
        broker.cluster().create(replicated);
    }

    private NewTopic topic(String name, int partitions, int maxSize, Map<String, String> particular) {
        Map<String, String> configs = new HashMap<>();
        configs.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(maxSize));
        configs.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
        configs.putAll(retention(Duration.ZERO));
        configs.putAll(particular);
        return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(configs);
    }

    private Map<String, String> retention(Duration extra) {
        Duration retention = broker.settings().retention();
        return retention == null
                ? Map.of()
                : Map.of(
                        TopicConfig.RETENTION_MS_CONFIG,
                        Long.toString(retention.plus(extra).toMillis()));
    }

    private int partitions(DestinationDeclaration declared) {
        String value = declared.providerArguments().get("partitions");
        if (value != null && !value.strip().matches("[1-9]\\d{0,5}")) {
            throw new ConfigurationException("The " + declared.address() + " is declared with partitions='" + value
                    + "'. Give a whole number of at least 1.");
        }
        return value == null ? broker.settings().partitions() : Integer.parseInt(value.strip());
    }
}
