// Shows the job that an exported report holds.
import {find, h} from './base/dom.js';
import {jobView} from './jobs/job_view.js';

const job = JSON.parse(String(find('#job').textContent));
find('main').append(h('div', {class: 'stack'}, jobView(job)));
