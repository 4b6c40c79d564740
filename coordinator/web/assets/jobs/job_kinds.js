// The fields of the form for each kind of job. A field has the name of the command's flag.

/** @type {(name: string, label: string, usual: string|number, more?: Attributes) => FormField} */
const whole = (name, label, usual, more = {}) =>
  ({label, input: {name, type: 'number', min: 1, placeholder: usual, ...more}});
/** @type {(name: string, label: string, usual: string|number) => FormField} */
const real = (name, label, usual) =>
  ({label, input: {name, type: 'number', step: 'any', placeholder: usual}});
/** @type {(name: string, label: string, usual: string, more?: Attributes) => FormField} */
const text = (name, label, usual, more = {}) => ({label, input: {name, placeholder: usual, ...more}});

/** @type {(name: string, label: string) => FormField} */
const flag = (name, label) => ({label, input: {name, type: 'checkbox'}});

const NEEDED = {required: true};
const NAME = text('name', 'Name for the result', 'optional');
const MODEL = {label: 'Model', input: {name: 'model'}, choices: ['', 'features', 'patterns', 'nnue']};
const OPTIONS = {
  label: 'Options, one a line', lines: true,
  input: {name: 'options', placeholder: 'lmp_base=1:20\nrfp_margin'},
};
const PAIR = [
  {label: 'Engine under test', engine: true, input: {name: 'a', required: true}},
  {label: 'Against', engine: true, input: {name: 'b', required: true}},
];

/** @type {(usual: string, label?: string) => FormField} */
const one = (usual, label = 'Engine') =>
  ({label, engine: true, input: {name: 'engines', placeholder: usual, required: !usual}});
/** @type {(label: string) => FormField} */
const many = (label) => ({
  label: `${label}, one a line`, lines: true,
  input: {name: 'engines', required: true, placeholder: 'default\ndefault,lmp_base=8'},
});

/** @type {Record<string, FormKind>} */
export const KINDS = {
  'sprt': {
    purpose: 'Play until it is clear whether one engine is stronger.', engines: PAIR,
    fields: [real('elo0', 'H0, normalized Elo', 0), real('elo1', 'H1, normalized Elo', 5),
      whole('games', 'Games, at most', 'no limit')],
  },
  'match': {
    purpose: 'Play a fixed number of games.', engines: PAIR,
    fields: [whole('games', 'Games', 1000), real('until_elo95', 'Or until ± this Elo', '')],
  },
  'tournament': {
    purpose: 'Play many engines against each other.', engines: [many('Engines')],
    fields: [{label: 'Format', input: {name: 'format'}, choices: ['round-robin', 'gauntlet', 'swiss']},
      whole('games', 'Games for each pairing', 100), whole('rounds', 'Rounds of a Swiss', 'enough')],
  },
  'race': {
    purpose: 'Find the strongest of several engines, in few games.', engines: [many('Candidates')],
    fields: [real('margin', 'Margin, Elo', 10), real('confidence', 'Confidence', 0.95),
      whole('games', 'Games, at most', 'no limit')],
  },
  'bisect': {
    purpose: 'Find which version lost strength.', engines: [many('Versions, oldest first')],
    fields: [real('elo', 'Least loss, Elo', 50), real('confidence', 'Confidence', 0.97),
      whole('max_games', 'Games, at most', 100000)],
  },
  'tune': {
    purpose: 'Find the best values of an engine\'s options. A UAI engine\'s each need a range.',
    engines: [one(''), OPTIONS],
    fields: [whole('games', 'Games', '', NEEDED), NAME, flag('all', 'Tune every option')],
  },
  'spsa': {
    purpose: 'Tune an engine\'s options by SPSA. A UAI engine\'s each need a range.',
    engines: [one(''), OPTIONS], fields: [whole('games', 'Games', '', NEEDED), NAME],
  },
  'train': {
    purpose: 'Learn an evaluation by self-play.', engines: [one('material', 'Start from')], nodes: '400',
    fields: [whole('generations', 'Generations', 12), whole('budget', 'Or seconds', ''),
      whole('games', 'Games in each', 'growing'),
      whole('gate_games', 'Games in a gate', 'to suit'), MODEL, NAME],
  },
  'selfplay': {
    purpose: 'Play an engine against itself, for training data.', engines: [one('default')],
    fields: [whole('games', 'Games', 1000)],
  },
  'fit': {
    purpose: 'Fit weights to the games of stored jobs.', engines: [one('material', 'Start from')],
    plays: false,
    fields: [text('data', 'Jobs to learn from', '5 6', NEEDED), MODEL, NAME],
  },
  'explore': {
    purpose: 'Grow an opening tree.', engines: [one('default')], nodes: '5000',
    fields: [whole('positions', 'Positions', ''), whole('playouts', 'Games from each', 0, {min: 0}),
      whole('max_ply', 'Deepest ply', 'no limit'), text('name', 'Tree', 'a new one'),
      text('line', 'Under this line', 'the root'), flag('follow_games', 'Follow real games'),
      flag('solve', 'Work toward a proof')],
  },
  'analyse': {
    purpose: 'Find the best moves of a position.', engines: [one('default')], nodes: '100000',
    fields: [text('line', 'Moves from the start', 'none'), whole('multipv', 'Lines', 1)],
  },
  'annotate': {
    purpose: 'Mark the mistakes in some games, and add the better moves.', nodes: '50000', fields: [],
    engines: [one('default'),
      {label: 'Games: a job\'s number, or PGN', lines: true, input: {name: 'games', required: true}}],
  },
  'layouts': {
    purpose: 'Measure the first player\'s advantage in every layout.', engines: [one('default')],
    fields: [whole('games', 'Games for each layout', 400)],
  },
  'book compare': {
    purpose: 'Find which book separates two engines in the fewest games.', engines: PAIR,
    fields: [text('books', 'Books: default, random or a job\'s', 'default random 7', NEEDED),
      whole('games', 'Games for each book', 2000)],
  },
};
