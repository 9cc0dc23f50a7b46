-- Tidings messaging for H2 2.2 or later. Times are microseconds since 1970 on the database's clock.

create table if not exists tidings_schema_version (
    version integer not null primary key
);

create sequence if not exists tidings_id start with 1 cache 1000;

create table if not exists tidings_subscription (
    id             bigint not null primary key,
    source_id      bigint not null,
    topic_id       bigint,
    topic          varchar(200),
    name           varchar(200),
    consumed_until bigint not null,
    expires_at     bigint
);
create index if not exists tidings_subscription_source on tidings_subscription (source_id);
create index if not exists tidings_subscription_topic on tidings_subscription (topic_id);

create table if not exists tidings_message (
    id          bigint not null primary key,
    source_id   bigint not null,
    due_at      bigint not null,
    visible_at  bigint,
    lease       bigint,
    waiting_key bigint,
    held_key    bigint,
    turn_key    bigint,
    deliveries  integer not null,
    body_size   integer not null,
    priority    smallint not null,
    headers     varbinary,
    body        varbinary
);
create index if not exists tidings_message_claim on tidings_message (source_id, priority desc, visible_at, id);
create index if not exists tidings_message_waiting on tidings_message (source_id, waiting_key, due_at, id);
create unique nulls distinct index if not exists tidings_message_held on tidings_message (source_id, held_key);

create table if not exists tidings_dead_letter (
    id          bigint not null primary key,
    source_id   bigint not null,
    parked_at   bigint not null,
    type_id     bigint not null,
    topic       varchar(200),
    name        varchar(200) not null,
    search_text varchar not null,
    headers     varbinary not null,
    body        varbinary
);
create index if not exists tidings_dead_letter_source on tidings_dead_letter (source_id, id);

create table if not exists tidings_deduplication (
    id         varchar(32) not null primary key,
    expires_at bigint not null
);
create index if not exists tidings_deduplication_expiry on tidings_deduplication (expires_at);

create table if not exists tidings_inbox (
    id         varchar(32) not null primary key,
    service_id bigint not null,
    handled_at bigint not null
);
create index if not exists tidings_inbox_age on tidings_inbox (service_id, handled_at);

merge into tidings_schema_version key (version) values (1);
