// The three kinds of chart: lines, bars, and estimates with error bars.
import {inLines} from '../base/format.js';
import {PlotElement} from './plot_element.js';

/** A page's charts after these are drawn only once they are scrolled to. */
export const EAGER_CHARTS = 8;

/**
 * @param {string} label For those who cannot see it.
 * @param {Plot} plot
 */
function chart(label, plot, lazy = false) {
  const element = new PlotElement();
  element.setAttribute('role', 'img');
  element.setAttribute('aria-label', label);
  element.toggleAttribute('data-lazy', lazy);
  element.plot = plot;
  return element;
}

/** @param {string} text */
const axisTitle = (text) => ({display: Boolean(text), text});

/**
 * An axis that just holds the values. Left to itself, Chart.js goes on to the next round number.
 * @param {number[]} values
 * @param {number} slack As a share of the range.
 */
function span(values, slack) {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return min < max ? {min: min - slack * (max - min), max: max + slack * (max - min)} : {};
}

/**
 * For a chart with a row for each name. Its tooltips give the names whole.
 * @param {string[]} names
 */
function namedRows(names) {
  const labels = names.map(inLines);
  const lines = Math.max(1, ...labels.map((label) => label.length));
  return {
    labels,
    height: 70 + names.length * (10 + 14 * lines),
    axis: {grid: {display: false}, ticks: {autoSkip: false}},
    tooltip: {callbacks: {title: (/** @type {any[]} */ [item]) => item && names[item.dataIndex]}},
  };
}

/**
 * @param {Series} series
 * @param {Palette} palette
 */
function datasetsOf({label, points, texts = [], colour = 'accent', dashed, dots, marks}, palette) {
  const ink = palette(colour);
  const line = {
    label,
    data: points.map(([x, y], i) => texts[i] ? {x, y, text: texts[i]} : {x, y}),
    borderColor: ink,
    backgroundColor: ink,
    borderWidth: dashed ? 1.5 : 2,
    borderDash: dashed ? [5, 4] : [],
    pointRadius: dots || points.length === 1 ? 3.5 : 0,
    ...marks && {showLine: false, pointRadius: 6, order: -1},
  };
  if (!points.some((point) => point.length > 2)) return [line];
  return [line, ...[3, 2].map((end) => ({
    label: '',
    data: points.map((point) => ({x: point[0], y: point[end]})),
    borderWidth: 0,
    pointRadius: 0,
    pointHoverRadius: 0,
    backgroundColor: `${ink}2b`,
    fill: end === 2 && '-1',
  }))];
}

/**
 * A point whose band reaches equally far on both sides.
 * @param {number} x
 * @param {number} y
 * @param {number} margin
 */
export const banded = (x, y, margin) => [x, y, y - margin, y + margin];

/**
 * @param {Series[]} series A point with four numbers has a band between the last two.
 * @param {LineOptions} options
 */
export function lineChart(series, {x, y, range = {}, pick, names, lazy}) {
  const named = series.filter(({label}) => label).length;
  const places = series.flatMap(({points}) => points.map(([at]) => at));
  const ticks = {
    maxTicksLimit: 8, maxRotation: 0, includeBounds: false,
    ...places.every(Number.isInteger) && {precision: 0},
    ...names && {callback: (/** @type {number} */ at) => names[at] && inLines(names[at])},
  };
  const callbacks = {
    title: (/** @type {any[]} */ [item]) => item && (names ? names[item.raw.x] : `${x} ${item.label}`),
    label: (/** @type {any} */ item) => `${item.dataset.label}: ${item.raw.text || item.formattedValue}`,
  };
  return chart(`${y} by ${x.toLowerCase()}`, (palette) => ({
    type: 'line',
    data: {datasets: series.flatMap((one) => datasetsOf(one, palette))},
    options: {
      interaction: {mode: 'nearest', axis: 'x', intersect: false},
      /** @type {(event: {x: number}, items: unknown, drawn: any) => void} */
      onClick: (event, items, drawn) => pick && pick(drawn.scales.x.getValueForPixel(event.x)),
      scales: {
        x: {
          type: 'linear', title: axisTitle(x), grid: {display: false}, ticks,
          ...span(places, series[0].dots ? 0.02 : 0),
        },
        y: {title: axisTitle(y), ticks: {maxTicksLimit: 7, includeBounds: false}, ...range},
      },
      plugins: {
        legend: {
          display: named > 1,
          labels: {boxWidth: 14, boxHeight: 1, filter: (/** @type {any} */ item) => item.text},
        },
        tooltip: {filter: (/** @type {any} */ item) => item.dataset.label, callbacks},
      },
    },
  }), lazy);
}

/**
 * @param {{label: string, value: number, colour: string}[]} bars
 * @param {{x: string, y: string, across?: boolean}} titles Of the bars and of their values.
 */
export function barChart(bars, {x, y, across = false}) {
  const rows = namedRows(bars.map(({label}) => label));
  const values = {title: axisTitle(y), ticks: {maxTicksLimit: 7}};
  return chart(`${y} by ${x.toLowerCase()}`, (palette) => ({
    type: 'bar',
    height: across ? rows.height : 0,
    data: {
      labels: rows.labels,
      datasets: [{
        label: y,
        data: bars.map(({value}) => value),
        backgroundColor: bars.map(({colour}) => palette(colour)),
        borderRadius: 4,
        maxBarThickness: across ? 16 : 72,
      }],
    },
    options: {
      indexAxis: across ? 'y' : 'x',
      scales: across ? {x: values, y: rows.axis} : {x: {...rows.axis, title: axisTitle(x)}, y: values},
      plugins: {legend: {display: false}, tooltip: rows.tooltip},
    },
  }));
}

/**
 * @param {{label: string, value: number, low: number, high: number, colour?: string}[]} estimates
 * @param {string} title
 */
export function errorBarChart(estimates, title, lazy = false) {
  const rows = namedRows(estimates.map(({label}) => label));
  const ends = estimates.map(({low, high}) => [low, high].map((end) => Number(end.toPrecision(4))));
  return chart(`${title}, with 95% intervals`, (palette) => {
    const inks = estimates.map(({colour = 'accent'}) => palette(colour));
    return {
      type: 'bar',
      height: rows.height,
      data: {
        labels: rows.labels,
        datasets: [{
          type: 'line', label: title, data: estimates.map(({value}) => value), showLine: false,
          pointRadius: 5, pointBackgroundColor: inks, pointBorderColor: inks,
        }, {label: '95% interval', barThickness: 3, backgroundColor: inks, data: ends}],
      },
      options: {
        indexAxis: 'y',
        interaction: {mode: 'index', axis: 'y', intersect: false},
        scales: {
          x: {title: axisTitle(title), offset: false, ...span(ends.flat(), 0.05),
            ticks: {maxRotation: 0, includeBounds: false}},
          y: rows.axis,
        },
        plugins: {legend: {display: false}, tooltip: rows.tooltip},
      },
    };
  }, lazy);
}
