package io.tidings.bench;

import static io.tidings.bench.Case.DRAIN;
import static io.tidings.bench.Case.DRAIN_TRANSACTIONAL;
import static io.tidings.bench.Case.LATENCY;
import static io.tidings.bench.Case.PUBLISH_1;
import static io.tidings.bench.Case.PUBLISH_16;
import static io.tidings.bench.Case.PUBLISH_BATCH;

import java.util.List;

/** Who is compared with whom, in which cases, on which transport. */
record Suite(String name, String transport, List<Entry> entries) {
    static final List<Suite> ALL = List.of(
            new Suite(
                    "sql",
                    "sql",
                    List.of(
                            Entry.tidings("TidingsQueue", Case.values()),
                            Entry.peer(
                                    "db-scheduler",
                                    "DbScheduler",
                                    DRAIN,
                                    PUBLISH_16,
                                    PUBLISH_1,
                                    PUBLISH_BATCH,
                                    DRAIN_TRANSACTIONAL),
                            Entry.peer("Spring Integration", "SpringChannel", PUBLISH_16, PUBLISH_1, LATENCY),
                            Entry.bare("BareSql", DRAIN, PUBLISH_16, PUBLISH_1, PUBLISH_BATCH, DRAIN_TRANSACTIONAL),
                            Entry.bare("BareListener", LATENCY),
                            Entry.laden("LadenSql", PUBLISH_1, PUBLISH_BATCH))),
            broker("rabbitmq", "SmallRyeRabbitMq", "BareRabbitMq", Entry.laden("LadenRabbitMq", DRAIN)),
            broker("kafka", "SmallRyeKafka", "BareKafka", Entry.laden("LadenKafka", PUBLISH_BATCH)),
            new Suite(
                    "memory",
                    "memory",
                    List.of(Entry.tidings("TidingsQueue", DRAIN), Entry.peer("SmallRye", "SmallRyeInProcess", DRAIN))),
            new Suite(
                    "jobs",
                    "sql",
                    List.of(Entry.tidings("TidingsJobs", DRAIN), Entry.peer("db-scheduler", "DbScheduler", DRAIN))),
            survey("self", "sql"),
            survey("wide-sql", "sql"),
            survey("wide-memory", "memory"),
            survey("wide-rabbitmq", "rabbitmq"),
            survey("wide-kafka", "kafka"),
            survey("wide-wildfly", "sql"));

    /** Whether it measures Tidings alone, as a {@link Survey}. */
    boolean isSurvey() {
        return entries.isEmpty();
    }

    private static Suite survey(String name, String transport) {
        return new Suite(name, transport, List.of());
    }

    private static Suite broker(String name, String peer, String bare, Entry laden) {
        Case[] cases = {DRAIN, PUBLISH_16, PUBLISH_BATCH};
        return new Suite(
                name,
                name,
                List.of(
                        Entry.tidings("TidingsQueue", cases),
                        Entry.peer("SmallRye", peer, cases),
                        laden,
                        Entry.bare(bare, cases)));
    }
}
