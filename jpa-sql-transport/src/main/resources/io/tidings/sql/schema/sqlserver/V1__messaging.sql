-- Tidings messaging for SQL Server 2016 or later. Times are microseconds since 1970 on the database's clock.

if object_id('tidings_schema_version') is null
create table tidings_schema_version (
    version integer not null primary key
);

create sequence tidings_id as bigint start with 1;

create table tidings_subscription (
    id             bigint not null primary key,
    source_id      bigint not null,
    topic_id       bigint null,
    topic          nvarchar(200) null,
    name           nvarchar(200) null,
    consumed_until bigint not null,
    expires_at     bigint null
);
create index tidings_subscription_source on tidings_subscription (source_id);
create index tidings_subscription_topic on tidings_subscription (topic_id);

create table tidings_message (
    id          bigint not null primary key,
    source_id   bigint not null,
    due_at      bigint not null,
    visible_at  bigint null,
    lease       bigint null,
    waiting_key bigint null,
    held_key    bigint null,
    turn_key    bigint null,
    deliveries  integer not null,
    body_size   integer not null,
    priority    smallint not null,
    headers     varbinary(max) null,
    body        varbinary(max) null
);
alter table tidings_message set (lock_escalation = disable);
create index tidings_message_claim on tidings_message (source_id, priority desc, visible_at, id)
    include (turn_key, body_size);
create index tidings_message_waiting on tidings_message (source_id, waiting_key, due_at, id)
    where waiting_key is not null;
create unique index tidings_message_held on tidings_message (source_id, held_key)
    where held_key is not null;

create table tidings_dead_letter (
    id          bigint not null primary key,
    source_id   bigint not null,
    parked_at   bigint not null,
    type_id     bigint not null,
    topic       nvarchar(200) null,
    name        nvarchar(200) not null,
    search_text nvarchar(max) collate Latin1_General_100_BIN2 not null,
    headers     varbinary(max) not null,
    body        varbinary(max) null
);
create index tidings_dead_letter_source on tidings_dead_letter (source_id, id);

create table tidings_deduplication (
    id         nvarchar(32) not null primary key,
    expires_at bigint not null
);
create index tidings_deduplication_expiry on tidings_deduplication (expires_at);

create table tidings_inbox (
    id         nvarchar(32) not null primary key,
    service_id bigint not null,
    handled_at bigint not null
);
create index tidings_inbox_age on tidings_inbox (service_id, handled_at);

insert into tidings_schema_version values (1);
