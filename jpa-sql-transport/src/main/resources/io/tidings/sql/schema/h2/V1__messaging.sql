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
create index if not exists tidings_message_claim on tidings_message (source_id, priority, visible_at, id);
create index if not exists tidings_message_waiting on tidings_message (source_id, waiting_key, due_at, id);
create unique nulls distinct index if not exists tidings_message_held on tidings_message (source_id, held_key);

create table if not exists tidings_dead_letter (
    id          bigint not null primary key,
    source_id   bigint not null,
    parked_at   bigint not null,
    type_id     bigint not null,
    topic       varchar(200),
    name        varchar(200) not null,
    search_text varchar(4000) not null,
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

-- Jobs. The id of a job or schedule is 16 hexadecimal digits for its service, and then the id or name that users see.

create table if not exists tidings_job (
    id               varchar(216) not null primary key,
    service_id       bigint not null,
    type_id          bigint not null,
    created_at       bigint not null,
    scheduled_for    bigint not null,
    due_at           bigint not null,
    started_at       bigint,
    finished_at      bigint,
    lease            bigint,
    lease_until      bigint,
    claims           integer not null,
    failed_attempts  integer not null,
    progress         integer not null,
    arguments_size   integer not null,
    isolated         boolean not null,
    cancel_requested boolean not null,
    status           varchar(9) not null,
    job_type         varchar(200) not null,
    schedule_name    varchar(200),
    progress_message varchar not null,
    failure          varchar,
    arguments        varchar not null
);
create index if not exists tidings_job_due on tidings_job (type_id, status, due_at);
create index if not exists tidings_job_status on tidings_job (service_id, status, finished_at);

create table if not exists tidings_job_schedule (
    id          varchar(216) not null primary key,
    service_id  bigint not null,
    revision    bigint not null,
    next_tick   bigint,
    declared    boolean not null,
    job_type    varchar(200) not null,
    cron        varchar(200) not null,
    time_zone   varchar(200) not null,
    last_job_id varchar(200),
    arguments   varchar not null
);
create index if not exists tidings_job_schedule_tick on tidings_job_schedule (service_id, next_tick);

merge into tidings_schema_version key (version) values (1);
