-- Tidings messaging for PostgreSQL 12 or later. Times are microseconds since 1970 on the database's clock.

create table if not exists tidings_schema_version (
    version integer not null primary key
);

create sequence if not exists tidings_id;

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
    headers     bytea,
    body        bytea
);
-- Every row dies young, so vacuum goes by their number and not by the table's size. Truncating would block claims.
alter table tidings_message set (
    autovacuum_vacuum_scale_factor = 0.01,
    autovacuum_vacuum_threshold = 5000,
    autovacuum_vacuum_cost_delay = 1,
    vacuum_truncate = false
);
-- The default compression takes most of the time of a large send. LZ4 came with version 14, and not in every build.
do $$
begin
    execute 'alter table tidings_message alter column body set compression lz4';
exception when syntax_error or feature_not_supported then
    alter table tidings_message alter column body set storage external;
end $$;
create index if not exists tidings_message_claim on tidings_message (source_id, priority, visible_at, id)
    where visible_at is not null;
create index if not exists tidings_message_waiting on tidings_message (source_id, waiting_key, due_at, id)
    where waiting_key is not null;
create unique index if not exists tidings_message_held on tidings_message (source_id, held_key)
    where held_key is not null;

create table if not exists tidings_dead_letter (
    id          bigint not null primary key,
    source_id   bigint not null,
    parked_at   bigint not null,
    type_id     bigint not null,
    topic       varchar(200),
    name        varchar(200) not null,
    search_text varchar(4000) not null,
    headers     bytea not null,
    body        bytea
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

-- The hot statements are functions for two reasons: each takes one round trip, and each can pin its plan to the
-- indexes without touching the caller's session. A queue's statistics are nearly always wrong, and a scan that was
-- planned for an empty table would otherwise be kept while it fills.

create or replace function tidings_now() returns bigint
language sql stable
as $$ select (date_part('epoch', statement_timestamp()) * 1000000)::bigint $$;

-- The earliest time in (p_after, p_until] at which a row of the source is visible.
create or replace function tidings_next_due(p_source bigint, p_after bigint, p_until bigint) returns bigint
language plpgsql stable
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
begin
    return (
        select min(earliest.visible_at)
        from generate_series(0, 9) level,
        lateral (
            select m.visible_at from tidings_message m
            where m.source_id = p_source and m.priority = level and m.visible_at > p_after and m.visible_at <= p_until
            order by m.visible_at limit 1) earliest);
end $$;

-- Leases due messages, scanning each priority from its mark (p_times and p_ids, highest priority first). A turn is
-- exchanged for the oldest waiting message of its key, unless the key is held. The last row returned is a report:
-- {now, priority, visible_at and id of the last row scanned, or priority -1 if none is left, next due time}.
create or replace function tidings_claim(
    p_source bigint, p_lease bigint, p_duration bigint, p_rows integer, p_bytes bigint, p_horizon bigint,
    p_times bigint[], p_ids bigint[])
returns table (
    id bigint, due_at bigint, priority smallint, deliveries integer, keyed boolean, headers bytea, body bytea,
    report bigint[])
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
#variable_conflict use_column
declare
    v_now bigint := tidings_now();
    v_row record;
    v_scanned integer := 0;
    v_wasted integer := 0;
    v_bytes bigint := 0;
    v_taken tid[] := '{}';
    v_spent tid[] := '{}';
begin
    for v_row in
        select due.*, head.oldest, head.place as head_place, head.body_size as head_size
        from unnest(p_times, p_ids) with ordinality mark(visible_at, id, n)
        cross join lateral (
            select m.ctid as place, m.id, m.priority, m.visible_at, m.turn_key, m.body_size
            from tidings_message m
            where m.source_id = p_source and m.priority = 10 - mark.n
                and (m.visible_at, m.id) > (mark.visible_at, mark.id) and m.visible_at <= v_now
            order by m.visible_at, m.id
            limit p_rows
            for update skip locked) due
        left join lateral (
            select oldest.place as oldest, locked.*
            from (
                select m.ctid as place from tidings_message m
                where due.turn_key is not null
                    and (select true from tidings_message h
                         where h.source_id = p_source and h.held_key = due.turn_key limit 1) is null
                    and m.source_id = p_source and m.waiting_key = due.turn_key and m.due_at <= v_now
                order by m.due_at, m.id
                limit 1) oldest
            left join lateral (
                select m.ctid as place, m.body_size from tidings_message m
                where m.ctid = oldest.place and m.visible_at is null and m.source_id = p_source
                for update skip locked) locked on true
            limit 1) head on true
        limit p_rows
    loop
        v_scanned := v_scanned + 1;
        if v_row.turn_key is null then
            v_taken := v_taken || v_row.place;
            v_bytes := v_bytes + v_row.body_size;
        elsif v_row.head_place is not null then
            v_taken := v_taken || v_row.head_place;
            v_bytes := v_bytes + v_row.head_size;
            v_spent := v_spent || v_row.place;
        elsif v_row.oldest is null then
            v_spent := v_spent || v_row.place;
            v_wasted := v_wasted + 1;
        else
            -- Whoever has locked the message may still roll back, so the turn is kept for another look.
            update tidings_message m set visible_at = v_now + 100000 where m.ctid = v_row.place;
        end if;
        exit when v_bytes >= p_bytes;
    end loop;

    if cardinality(v_taken) > 0 then
        return query
        update tidings_message m
        set visible_at = v_now + p_duration, lease = p_lease, deliveries = m.deliveries + 1,
            held_key = coalesce(m.held_key, m.waiting_key), waiting_key = null
        where m.ctid = any(v_taken)
        returning m.id, m.due_at, m.priority, m.deliveries, m.held_key is not null, m.headers, m.body, null::bigint[];
    end if;
    if cardinality(v_spent) > 0 then
        delete from tidings_message m where m.ctid = any(v_spent);
    end if;

    if v_scanned < p_rows and v_bytes < p_bytes then
        report := array[v_now, -1, 0, 0, coalesce(tidings_next_due(p_source, v_now, v_now + p_horizon), -1)];
    else
        report := array[v_now, v_row.priority, v_row.visible_at, v_row.id, v_now];
        if v_wasted * 2 > v_scanned then
            -- A run of useless turns, as behind a blocked key, is cleared in bulk however small the claims are.
            delete from tidings_message m where m.ctid = any(array(
                select useless.ctid from tidings_message useless
                where useless.ctid = any(array(
                    select unnest(turns.places)
                    from (
                        select ahead.turn_key, array_agg(ahead.place) as places
                        from (
                            select t.ctid as place, t.turn_key from tidings_message t
                            where t.source_id = p_source and t.priority = v_row.priority
                                and (t.visible_at, t.id) > (v_row.visible_at, v_row.id) and t.visible_at <= v_now
                            order by t.visible_at, t.id limit 2000) ahead
                        where ahead.turn_key is not null
                        group by ahead.turn_key) turns
                    where (select true from tidings_message h
                           where h.source_id = p_source and h.held_key = turns.turn_key limit 1)
                        or (select true from tidings_message w
                            where w.source_id = p_source and w.waiting_key = turns.turn_key and w.due_at <= v_now
                            limit 1) is null))
                for update skip locked));
        end if;
    end if;
    return next;
end $$;

-- Deletes messages. One that held a key passes it to the key's next due message, its heir, which claims then find like
-- any other. Without an heir it leaves a turn: a message may commit at any moment, and have its own turn dropped while
-- this deletion is still invisible. Like release and renew, it returns the positions of the stale receipts, from 1.
create or replace function tidings_complete(p_ids bigint[], p_leases bigint[]) returns setof bigint
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off set jit = off
set plan_cache_mode = force_generic_plan
as $$
declare
    v_now bigint := tidings_now();
    v_claim record;
    v_gone bigint[];
begin
    for v_claim in select r.lease, array_agg(r.id) as ids from unnest(p_ids, p_leases) r(id, lease) group by r.lease loop
        with gone as (
            delete from tidings_message m where m.id = any(v_claim.ids) and m.lease = v_claim.lease
            returning m.id, m.source_id, m.priority, m.held_key, coalesce(m.held_key, m.waiting_key) as key),
        freed as (
            select gone.source_id, gone.key, coalesce(successor.due_at, v_now) as due_at,
                coalesce(successor.priority, gone.priority) as priority,
                (select m.ctid from tidings_message m
                 where gone.held_key is not null and m.ctid = successor.place
                    and m.source_id = gone.source_id and m.visible_at is null and m.lease is null
                 for update skip locked) as heir
            from gone left join lateral (
                select w.ctid as place, w.due_at, w.priority from tidings_message w
                where w.source_id = gone.source_id and w.waiting_key = gone.key
                order by w.due_at, w.id limit 1) successor on successor.due_at <= v_now
            where gone.key is not null),
        heirs as (
            update tidings_message m set held_key = m.waiting_key, waiting_key = null, visible_at = m.due_at
            where m.ctid = any(array(select freed.heir from freed where freed.heir is not null))),
        turns as (
            insert into tidings_message (id, source_id, due_at, visible_at, turn_key, deliveries, body_size, priority)
            select nextval('tidings_id'), freed.source_id, v_now, freed.due_at, freed.key, 0, 0, freed.priority
            from freed where freed.heir is null)
        select coalesce(array_agg(gone.id), '{}') into v_gone from gone;
        if cardinality(v_gone) < cardinality(v_claim.ids) then
            return query
            select r.n from unnest(p_ids, p_leases) with ordinality r(id, lease, n)
            where r.lease = v_claim.lease and r.id not in (select unnest(v_gone));
        end if;
    end loop;
end $$;

-- Deletes one message that has no key, as a transactional handler does for each. Every setting costs time on each call,
-- and the one here is enough: no index but the primary key fits the condition.
create or replace function tidings_complete_one(p_id bigint, p_lease bigint) returns boolean
language plpgsql
set enable_seqscan = off
as $$
begin
    delete from tidings_message m where m.id = p_id and m.lease = p_lease;
    return found;
end $$;

-- Ends leases. A negative delay puts a message back in its old place, and empty headers keep the old ones.
create or replace function tidings_release(
    p_ids bigint[], p_leases bigint[], p_delays bigint[], p_deliveries integer[], p_headers bytea[])
returns setof bigint
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
    v_now bigint := tidings_now();
    r record;
begin
    for r in
        select * from unnest(p_ids, p_leases, p_delays, p_deliveries, p_headers)
            with ordinality u(id, lease, delay, deliveries, headers, n)
    loop
        update tidings_message m
        set lease = null, deliveries = r.deliveries, headers = coalesce(nullif(r.headers, ''), m.headers),
            visible_at = case when r.delay < 0 then m.due_at else v_now + r.delay end
        where m.id = r.id and m.lease = r.lease;
        if not found then
            return next r.n;
        end if;
    end loop;
end $$;

-- Extends leases. A row that a handler's transaction has locked is safe already, and must not hold up the others.
create or replace function tidings_renew(p_ids bigint[], p_leases bigint[], p_duration bigint) returns setof bigint
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
    v_until bigint := tidings_now() + p_duration;
    r record;
begin
    for r in select * from unnest(p_ids, p_leases) with ordinality u(id, lease, n) loop
        update tidings_message m set visible_at = v_until
        where m.id = (select l.id from tidings_message l where l.id = r.id and l.lease = r.lease for update skip locked);
        if not found then
            perform from tidings_message m where m.id = r.id and m.lease = r.lease;
            if not found then
                return next r.n;
            end if;
        end if;
    end loop;
end $$;

-- Jobs. The id of a job or schedule is 16 hexadecimal digits for its service, and then the id or name that users see.

create table if not exists tidings_job (
    id               varchar(216) collate "C" not null primary key,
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
    progress_message text not null,
    failure          text,
    arguments        text not null
);
alter table tidings_job set (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 1, vacuum_truncate = false);
-- Besides its key, a job is in just one of the first three, which keeps each change of status cheap.
create index if not exists tidings_job_due on tidings_job (type_id, due_at) where status = 'QUEUED';
create index if not exists tidings_job_lease on tidings_job (type_id, lease_until) where lease_until is not null;
create index if not exists tidings_job_finished on tidings_job (service_id, status, finished_at)
    where finished_at is not null;
create index if not exists tidings_job_cancel on tidings_job (service_id) where cancel_requested and status = 'RUNNING';

create table if not exists tidings_job_schedule (
    id          varchar(216) collate "C" not null primary key,
    service_id  bigint not null,
    revision    bigint not null,
    next_tick   bigint,
    declared    boolean not null,
    job_type    varchar(200) not null,
    cron        varchar(200) not null,
    time_zone   varchar(200) not null,
    last_job_id varchar(200),
    arguments   text not null
);
create index if not exists tidings_job_schedule_tick on tidings_job_schedule (service_id, next_tick);

-- Leases the longest-overdue jobs of a type, until their arguments reach p_size.
create or replace function tidings_claim_jobs(p_type bigint, p_lease bigint, p_duration bigint, p_rows integer, p_size bigint)
returns table (
    id varchar, arguments text, scheduled_for bigint, failed_attempts integer, claims integer, isolated boolean,
    due_at bigint)
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan set enable_sort = off
as $$
#variable_conflict use_column
declare
    v_now bigint := tidings_now();
    v_taken tid[];
begin
    select array_agg(sized.place) into v_taken
    from (
        select due.place, sum(due.arguments_size) over (rows unbounded preceding) - due.arguments_size as size_before
        from (
            select j.ctid as place, j.arguments_size from tidings_job j
            where j.status = 'QUEUED' and j.type_id = p_type and j.due_at <= v_now
            order by j.due_at
            limit p_rows
            for update skip locked) due) sized
    where sized.size_before < p_size;

    if v_taken is not null then
        return query
            update tidings_job j
            set status = 'RUNNING', lease = p_lease, lease_until = v_now + p_duration, started_at = v_now,
                claims = j.claims + 1
            where j.ctid = any(v_taken)
            returning j.id, j.arguments, j.scheduled_for, j.failed_attempts, j.claims, j.isolated, j.due_at;
    end if;
end $$;

-- Ends claims with their outcomes. Like the function below, it returns the positions of the stale ones, from 1.
-- Both join with 'any', which leaves a look-up for each id as the only plan. With '=', a plan that was made while the
-- table was small reads the whole index instead.
create or replace function tidings_settle_jobs(
    p_ids text[], p_leases bigint[], p_statuses text[], p_delays bigint[], p_failed_attempts integer[],
    p_isolated boolean[], p_progress integer[], p_messages text[], p_failures text[])
returns setof bigint
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
    v_now bigint := tidings_now();
    v_settled bigint[];
begin
    with settled as (
        update tidings_job j
        set status = case when o.status = 'QUEUED' and j.cancel_requested then 'CANCELLED' else o.status end,
            finished_at = case when o.status <> 'QUEUED' or j.cancel_requested then v_now end,
            due_at = case when o.status = 'QUEUED' then v_now + o.delay else j.due_at end,
            lease = null, lease_until = null, claims = 0, failed_attempts = o.failed_attempts, isolated = o.isolated,
            progress = o.progress, progress_message = o.message, failure = coalesce(o.failure, j.failure)
        from unnest(p_ids, p_leases, p_statuses, p_delays, p_failed_attempts, p_isolated, p_progress, p_messages, p_failures)
            with ordinality o(id, lease, status, delay, failed_attempts, isolated, progress, message, failure, n)
        where j.id = any(array[o.id]) and j.lease = o.lease
        returning o.n)
    select coalesce(array_agg(settled.n), '{}') into v_settled from settled;
    if cardinality(v_settled) < cardinality(p_ids) then
        return query select generate_series(1, cardinality(p_ids)::bigint) except select unnest(v_settled);
    end if;
end $$;

-- Extends leases. A row that an application's transaction has locked must not hold up the others.
create or replace function tidings_renew_jobs(p_ids text[], p_leases bigint[], p_duration bigint) returns setof bigint
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan
as $$
begin
    update tidings_job j set lease_until = tidings_now() + p_duration
    where j.id = any(array(
        select held.id from unnest(p_ids, p_leases) c(id, lease)
        join tidings_job held on held.id = any(array[c.id]) and held.lease = c.lease
        for update of held skip locked));
    return query
        select c.n from unnest(p_ids, p_leases) with ordinality c(id, lease, n)
        where (select true from tidings_job j where j.id = c.id and j.lease = c.lease) is null;
end $$;

-- Takes back the jobs whose leases have run out.
create or replace function tidings_reclaim_jobs(p_types bigint[]) returns void
language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
set jit = off set plan_cache_mode = force_generic_plan
as $$
declare
    v_now bigint := tidings_now();
begin
    update tidings_job j
    set status = case when j.cancel_requested then 'CANCELLED' else 'QUEUED' end,
        finished_at = case when j.cancel_requested then v_now end, lease = null, lease_until = null
    where j.id = any(array(
        select lapsed.id from tidings_job lapsed
        where lapsed.type_id = any(p_types) and lapsed.lease_until < v_now
        for update skip locked));
end $$;

insert into tidings_schema_version values (1) on conflict do nothing;
