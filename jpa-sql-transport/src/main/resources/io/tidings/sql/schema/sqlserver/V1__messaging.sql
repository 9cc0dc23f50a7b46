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
create index tidings_message_claim on tidings_message (source_id, priority, visible_at, id)
    include (turn_key, body_size) where visible_at is not null;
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
    search_text nvarchar(4000) collate Latin1_General_100_BIN2 not null,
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

-- Jobs. The id of a job or schedule is 16 hexadecimal digits for its service, and then the id or name that users see.

create table tidings_job (
    id               nvarchar(216) collate Latin1_General_100_BIN2 not null primary key,
    service_id       bigint not null,
    type_id          bigint not null,
    created_at       bigint not null,
    scheduled_for    bigint not null,
    due_at           bigint not null,
    started_at       bigint null,
    finished_at      bigint null,
    lease            bigint null,
    lease_until      bigint null,
    claims           integer not null,
    failed_attempts  integer not null,
    progress         integer not null,
    arguments_size   integer not null,
    isolated         bit not null,
    cancel_requested bit not null,
    status           nvarchar(9) not null,
    job_type         nvarchar(200) collate Latin1_General_100_BIN2 not null,
    schedule_name    nvarchar(200) collate Latin1_General_100_BIN2 null,
    progress_message nvarchar(max) not null,
    failure          nvarchar(max) null,
    arguments        nvarchar(max) not null
);
alter table tidings_job set (lock_escalation = disable);
create index tidings_job_due on tidings_job (type_id, status, due_at);
create index tidings_job_status on tidings_job (service_id, status, finished_at);

create table tidings_job_schedule (
    id          nvarchar(216) collate Latin1_General_100_BIN2 not null primary key,
    service_id  bigint not null,
    revision    bigint not null,
    next_tick   bigint null,
    declared    bit not null,
    job_type    nvarchar(200) collate Latin1_General_100_BIN2 not null,
    cron        nvarchar(200) not null,
    time_zone   nvarchar(200) not null,
    last_job_id nvarchar(200) null,
    arguments   nvarchar(max) not null
);
create index tidings_job_schedule_tick on tidings_job_schedule (service_id, next_tick);

insert into tidings_schema_version values (1);
