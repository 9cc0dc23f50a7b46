package io.tidings.kafka;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/** Creates, checks and deletes the topics and groups behind destinations. */
record Topology(Broker broker) {
    private static final Logger LOG = System.getLogger(Topology.class.getName());

    void ensure(List<DestinationDeclaration> declarations) {
        Map<String, Integer> existing = existing(declarations);
        TopicPlans plans = new TopicPlans(broker);
        Map<String, NewTopic> shared = new LinkedHashMap<>();
        for (DestinationDeclaration declared : declarations) {
            String main = main(declared.address());
            if (!existing.containsKey(main)
                    && (!shared.containsKey(main)
                            || declared.providerArguments().containsKey("partitions"))) {
                shared.put(main, plans.mainTopic(main, declared));
            }
        }
        plans.create(shared.values());
        Map<String, NewTopic> owned = new LinkedHashMap<>();
        for (Address.Source source : durableSources(declarations)) {
            List<String> missing = broker.names().owned(source).stream()
                    .filter(topic -> !existing.containsKey(topic))
                    .toList();
            // The retry topic comes after the offsets, so a group that has it and no offsets has lost them.
            if (source instanceof Address.Subscription
                    && missing.contains(broker.names().retry(source))) {
                startFromNow(source);
            }
            missing.stream()
                    .filter(topic -> !shared.containsKey(topic))
                    .forEach(topic -> owned.put(topic, plans.ownedTopic(source, topic)));
        }
        plans.create(owned.values());
    }

    List<String> validate(List<DestinationDeclaration> declarations) {
        List<DestinationDeclaration> durable = declarations.stream()
                .map(declared -> declared.withTemporary(false))
                .toList();
        Map<String, Integer> existing = existing(durable);
        List<String> problems = new ArrayList<>();
        for (DestinationDeclaration declared : durable) {
            List<String> missing = topics(declared)
                    .filter(topic -> !existing.containsKey(topic))
                    .toList();
            if (!missing.isEmpty()) {
                problems.add("The " + declared.address() + " is missing: Kafka has no topic "
                        + String.join(", ", missing) + ".");
            } else if (declared.address() instanceof Address.Source source) {
                problems.addAll(flaws(source, existing));
            }
        }
        return problems;
    }

    /** Checks that a durable source can be consumed, and returns the number of partitions of its retry topic. */
    int require(Address.Source source) {
        List<DestinationDeclaration> declared = List.of(DestinationDeclaration.of(source));
        Map<String, Integer> sizes = existing(declared);
        List<String> missing = topics(declared.get(0))
                .filter(topic -> !sizes.containsKey(topic))
                .toList();
        if (!missing.isEmpty()) {
            throw Failures.notFound(source, missing);
        }
        flaws(source, sizes).forEach(flaw -> LOG.log(Level.WARNING, flaw));
        return requireNonNull(sizes.get(broker.names().retry(source)));
    }

    /** What is wrong with the topics of a source, which all exist. */
    private List<String> flaws(Address.Source source, Map<String, Integer> sizes) {
        Names names = broker.names();
        List<String> flaws = new ArrayList<>();
        String start = "The " + source + " needs the Kafka topic ";
        if (!Objects.equals(sizes.get(names.target(source)), sizes.get(names.main(source)))) {
            flaws.add(start + names.target(source) + " to have as many partitions as " + names.main(source)
                    + ", or a replay can run beside its key's other messages.");
        }
        if (sizes.getOrDefault(names.retry(source), 0) < Retries.LEVELS) {
            flaws.add(start + names.retry(source) + " to have " + Retries.LEVELS
                    + " partitions, or long delays can hold up short ones.");
        }
        ConfigResource dead = new ConfigResource(ConfigResource.Type.TOPIC, names.dead(source));
        broker.cluster()
                .askUnless(
                        Set.of(AuthorizationException.class),
                        "read the settings of " + dead.name(),
                        admin -> admin.describeConfigs(List.of(dead)).all())
                .map(configs -> configs.get(dead))
                .map(config -> config.get(TopicConfig.CLEANUP_POLICY_CONFIG))
                .filter(policy -> !TopicConfig.CLEANUP_POLICY_COMPACT.equals(policy.value()))
                .ifPresent(policy -> flaws.add(
                        start + dead.name() + " to have cleanup.policy=compact, or its dead letters expire."));
        return flaws;
    }

    void delete(Address.Source source) {
        Cluster cluster = broker.cluster();
        String group = broker.names().group(source);
        broker.publisher().forget(source);
        cluster.delete(broker.names().owned(source));
        if (!cluster.groups().members(group).isEmpty()) {
            cluster.askUnless(
                    Set.of(KafkaException.class),
                    "empty the group " + group,
                    admin -> admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions())
                            .all());
        }
        // A member that rejoined just now finds its topics gone and leaves, and the group's offsets then expire.
        cluster.askUnless(
                Set.of(GroupIdNotFoundException.class, GroupNotEmptyException.class),
                "delete the group " + group,
                admin -> admin.deleteConsumerGroups(List.of(group)).all());
    }

    /**
     * Commits the topic's end for a new group. The end is read before the group is found to be new, and so before any
     * other node's {@code ensure} has returned: whichever commit wins a race, it passes nothing published after that.
     */
    private void startFromNow(Address.Source source) {
        Cluster cluster = broker.cluster();
        String group = broker.names().group(source);
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        cluster.ends(cluster.partitions(List.of(broker.names().main(source))))
                .forEach((partition, end) -> offsets.put(partition, new OffsetAndMetadata(end)));
        if (Collections.disjoint(cluster.groups().checkpoints(group).keySet(), offsets.keySet())) {
            // Kafka refuses this once the group has a member, which then has won the race.
            cluster.askUnless(
                    Set.of(UnknownMemberIdException.class),
                    "start the group " + group,
                    admin -> admin.alterConsumerGroupOffsets(group, offsets).all());
        }
    }

    private Map<String, Integer> existing(List<DestinationDeclaration> declarations) {
        return broker.cluster()
                .sizes(declarations.stream().flatMap(this::topics).collect(Collectors.toSet()));
    }

    private Stream<String> topics(DestinationDeclaration declared) {
        Stream<String> owned =
                durableSources(List.of(declared)).stream().flatMap(source -> broker.names().owned(source).stream());
        return Stream.concat(Stream.of(main(declared.address())), owned).distinct();
    }

    private String main(Address address) {
        return address instanceof Address.Source source
                ? broker.names().main(source)
                : broker.names().target(address);
    }

    private static List<Address.Source> durableSources(List<DestinationDeclaration> declarations) {
        return declarations.stream()
                .filter(declared -> declared.address() instanceof Address.Source && !declared.temporary())
                .map(DestinationDeclaration::source)
                .distinct()
                .toList();
    }
}
