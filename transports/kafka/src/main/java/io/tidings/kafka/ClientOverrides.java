package io.tidings.kafka;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** The settings under {@code tidings.kafka.client.}, checked so that none of them undoes a guarantee. */
final class ClientOverrides {
    private static final Logger LOG = System.getLogger(ClientOverrides.class.getName());
    private static final String PREFIX = Settings.PREFIX + "kafka.client.";

    private static final List<Rule> RULES = List.of(
            new Rule("acks", "all|-1", "a confirmed message must be on every replica that is in sync"),
            new Rule("enable.idempotence", "true", "the producer's retries must neither repeat nor reorder records"),
            new Rule("partitioner.ignore.keys", "false", "a key must stay on one partition"),
            new Rule("transactional.id", "", "sends in a transaction go through the outbox"),
            new Rule("max.request.size", "", "it follows from tidings.kafka.max-record-size"),
            new Rule("enable.auto.commit", "false", "a commit must not pass a record that is not yet handled"),
            new Rule("auto.offset.reset", "earliest", "a consumer that has lost its offsets must skip nothing"),
            new Rule("allow.auto.create.topics", "false", "a topic made in passing gets no replicas"),
            new Rule("group\\.(instance.)?id", "", "each queue and subscription has a group of its own"),
            new Rule("group.protocol", "classic", "a node commits the last results of a partition after losing it"),
            new Rule("partition.assignment.strategy", "", "the partitions that share a key must go to one node"),
            new Rule("(key|value).(de)?serializer", "", "bodies are written by the IMessageSerializer"));

    /** @param key a pattern, as is {@code allowed} */
    private record Rule(String key, String allowed, String reason) {}

    private final Map<String, String> values = new TreeMap<>();
    private final Set<String> known = new HashSet<>();

    ClientOverrides(Settings settings) {
        List<ConfigDef> definitions =
                List.of(ProducerConfig.configDef(), ConsumerConfig.configDef(), AdminClientConfig.configDef());
        definitions.forEach(definition -> known.addAll(definition.names()));
        settings.under("kafka.client.").forEach((spelling, value) -> {
            String key = known.contains(Settings.dotted(spelling)) ? Settings.dotted(spelling) : spelling;
            Optional<Rule> rule =
                    RULES.stream().filter(each -> key.matches(each.key())).findFirst();
            if (rule.isPresent()) {
                obey(rule.get(), key, value);
            } else if (!key.equals("bootstrap.servers")) {
                definitions.forEach(definition -> check(definition, key, value));
                values.put(key, value);
            }
            if (!known.contains(key)) {
                LOG.log(
                        Level.WARNING,
                        PREFIX + key
                                + " is no setting of Kafka's clients. Unless a plug-in reads it, correct its spelling.");
            }
        });
    }

    /** The values that one kind of client knows, and those that no client knows, which may be for a plug-in. */
    Map<String, String> forClient(Set<String> names) {
        Map<String, String> chosen = new HashMap<>(values);
        chosen.keySet().removeIf(key -> known.contains(key) && !names.contains(key));
        return chosen;
    }

    private static void obey(Rule rule, String key, String value) {
        if (!value.toLowerCase(Locale.ROOT).matches(rule.allowed())) {
            throw new ConfigurationException(
                    PREFIX + key + " cannot be '" + value + "': " + rule.reason() + ". Remove it.");
        }
    }

    private static void check(ConfigDef definition, String key, String value) {
        ConfigDef.ConfigKey wanted = definition.configKeys().get(key);
        try {
            if (wanted != null) {
                Object parsed = ConfigDef.parseType(key, value, wanted.type);
                if (wanted.validator != null) {
                    wanted.validator.ensureValid(key, parsed);
                }
            }
        } catch (ConfigException e) {
            // Any text is a valid password, so the complaint never quotes one.
            throw new ConfigurationException(PREFIX + key + " is wrong. " + e.getMessage());
        }
    }
}
