import { get, post } from './api.js';
import { action, confirmed, dialog, pager } from './controls.js';
import { badge, el, fill, fillOnChange, table, title } from './dom.js';
import { count, indented, number, sentenceCase, simpleNames, time } from './format.js';

const TONES = { QUEUED: 'muted', RUNNING: 'accent', SUCCEEDED: 'good', FAILED: 'bad', CANCELLED: 'warn' };

export function jobs(root, parameters, navigate) {
  const [list, schedules, workers] = [el('section.card.jobs'), el('section.card'), el('section.card')];
  const sections = [schedules, workers];
  for (const section of sections) section.hidden = true;
  fill(root, list, sections);

  let latest = 0;
  return async () => {
    const turn = ++latest;
    const page = await get('jobs', parameters);
    if (turn !== latest) return;
    if (!page.available) return fill(list, el('p.empty', 'Jobs need a store. Set tidings.store.datasource.'));
    for (const section of sections) section.hidden = false;
    fillOnChange(list, [page.jobs, page.counts, parameters], () => jobList(page, parameters, navigate));
    fillOnChange(schedules, page.schedules, () => [
      el('div.bar', title('Schedules', 'on all nodes')),
      table(['Name', 'Cron', 'Next run', ''], page.schedules.map(scheduleLine), 'There are no schedules.'),
    ]);
    fillOnChange(workers, page.workers, () => [
      el('div.bar', title('Workers', 'on this node')),
      table(['Job type', 'State', 'Running.number', ''], page.workers.map(worker => workerLine(worker, navigate)), 'This node runs no jobs.'),
    ]);
  };
}

function jobList({ jobs, counts, pageSize }, { status, type, offset }, navigate) {
  const all = Object.values(counts).reduce((sum, value) => sum + value, 0);
  const filter = (text, value, total) => el('button',
    { ariaPressed: String(value === (status || null)), onclick: () => navigate({ status: value }) }, `${text} ${number(total)}`);
  return [
    el('div.bar', title('Jobs', 'newest first'),
      type && el('button', { ariaPressed: 'true', title: 'Show all types', onclick: () => navigate({ type: null }) }, `${simpleNames(type)} ×`),
      el('div.statuses', filter('All', null, all), Object.keys(TONES).map(key => filter(sentenceCase(key), key, counts[key])))),
    table(['Job', 'Status', 'Progress.progress', 'Due', ''], jobs.map(jobLine), 'There are no such jobs.'),
    pager(Number(offset) || 0, pageSize, status ? counts[status] : all, to => navigate({ offset: to })),
  ];
}

function jobLine(job) {
  const stopping = job.status === 'RUNNING' && job.cancelRequested;
  const retryable = job.status === 'FAILED' || job.status === 'CANCELLED';
  return el('tr',
    el('td.clip', action(simpleNames(job.type), () => inspect(job), 'button.link'), el('small', job.id)),
    el('td.tight', badge(stopping ? 'Stopping' : sentenceCase(job.status), TONES[job.status])),
    el('td.clip', progress(job)),
    el('td.tight', time(job.dueAt)),
    el('td.actions',
      retryable && action('Retry', () => change('retry', job, 'Queued the job again.')),
      !job.finishedAt && !stopping && action('Cancel', () => cancel(job), 'button.danger')));
}

function progress({ status, progress: { percent, message }, failure, failedAttempts }) {
  if (status === 'RUNNING') return [el('progress', { max: 100, value: percent }), el('small', `${percent}% ${message}`)];
  if (!failure || status === 'SUCCEEDED') return el('span.muted', message);
  return [simpleNames(failure.split('\n')[0]), el('small', count(failedAttempts, 'failed attempt'))];
}

async function cancel(job) {
  const verb = 'Cancel the job';
  const content = el('p', `${simpleNames(job.type)} ${job.id} will not run, or is asked to stop. It can be retried later.`);
  return await confirmed('Cancel this job?', content, verb, 'Keep it') ? change('cancel', job, 'Cancelled the job.') : null;
}

async function change(verb, { id }, done) {
  const { changed } = await post(`jobs/${verb}`, { id });
  return changed ? done : 'Nothing was done, because the job has changed meanwhile.';
}

async function inspect(job) {
  const facts = [['Id', job.id], ['Type', job.type], ['Schedule', job.schedule],
    ...[['Created', job.createdAt], ['Started', job.startedAt], ['Finished', job.finishedAt]].map(([name, at]) => [name, at && time(at)])];
  const block = (heading, text) => text && [el('h3', heading), el('pre', text)];
  await dialog(simpleNames(job.type), [
    el('h3', sentenceCase(job.status)),
    el('dl', facts.map(([name, value]) => value && [el('dt', name), el('dd', value)])),
    block('Arguments', indented(job.arguments)),
    block('Last failure', job.failure),
  ], [['Close']], 'dialog.wide').answer;
  return null;
}

function scheduleLine({ name, type, cron, zone, nextTick }) {
  return el('tr',
    el('td', simpleNames(name), name !== type && el('small', simpleNames(type))),
    el('td', el('code', cron), el('small', zone)),
    el('td', nextTick ? time(nextTick) : badge('Paused', 'warn')),
    el('td.actions',
      action('Run now', () => post('schedules/run', { name }).then(() => `Started ${name}.`)),
      pauseButton(!nextTick, 'schedules', { name }, `${name} on all nodes`)));
}

function workerLine({ type, paused, held, maxConcurrency, problem }, navigate) {
  return el('tr',
    el('td', el('button.link', { title: 'Show its jobs', onclick: () => navigate({ type }) }, simpleNames(type))),
    el('td', paused ? badge('Paused', 'warn') : problem ? badge('Failing', 'bad') : badge('Ready', 'good'), problem && el('small', problem)),
    el('td.number', `${held} of ${maxConcurrency}`),
    el('td.actions', pauseButton(paused, 'workers', { type }, `${type} on this node`)));
}

function pauseButton(paused, path, body, what) {
  return paused
    ? action('Resume', () => post(`${path}/resume`, body).then(() => `Resumed ${what}.`), 'button.primary')
    : action('Pause', () => post(`${path}/pause`, body).then(() => `Paused ${what}.`));
}
