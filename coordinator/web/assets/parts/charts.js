// The three kinds of chart: lines, bars, and estimates with error bars.
import {shortened} from '../base/format.js';
import {PlotElement} from './plot_element.js';

/**
 * @param {string} label For those who cannot see it.
 * @param {Plot} plot
 */
function chart(label, plot) {
  const element = new PlotElement();
  element.setAttribute('role', 'img');
  element.setAttribute('aria-label', label);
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
 * @param {Series} series
 * @param {Palette} palette
 */
function datasetsOf({label, points, colour = 'accent', dashed, dots}, palette) {
  const ink = palette(colour);
  const line = {
    label,
    data: points.map(([x, y]) => ({x, y})),
    borderColor: ink,
    backgroundColor: ink,
    borderWidth: dashed ? 1.5 : 2,
    borderDash: dashed ? [5, 4] : [],
    pointRadius: dots || points.length === 1 ? 3.5 : 0,
  };
  if (!points.some((point) => point.length > 2)) return [line];
  return [line, ...[1, -1].map((sign) => ({
    label: '',
    data: points.map(([x, y, margin]) => ({x, y: y + sign * margin})),
    borderWidth: 0,
    pointRadius: 0,
    pointHoverRadius: 0,
    backgroundColor: `${ink}2b`,
    fill: sign < 0 && '-1',
  }))];
}

/**
 * @param {Series[]} series A point with a third number has that margin drawn as a band.
 * @param {LineOptions} options
 */
export function lineChart(series, {x, y, range = {}, pick}) {
  const named = series.filter(({label}) => label).length;
  return chart(`${y} by ${x.toLowerCase()}`, (palette) => ({
    type: 'line',
    data: {datasets: series.flatMap((one) => datasetsOf(one, palette))},
    options: {
      interaction: {mode: 'nearest', axis: 'x', intersect: false},
      /** @type {(event: {x: number}, items: unknown, drawn: any) => void} */
      onClick: (event, items, drawn) => pick && pick(drawn.scales.x.getValueForPixel(event.x)),
      scales: {
        x: {
          type: 'linear', title: axisTitle(x), grid: {display: false},
          ...span(series.flatMap(({points}) => points.map(([at]) => at)), series[0].dots ? 0.02 : 0),
          ticks: {precision: 0, maxTicksLimit: 8, maxRotation: 0, includeBounds: false},
        },
        y: {title: axisTitle(y), ticks: {maxTicksLimit: 7, includeBounds: false}, ...range},
      },
      plugins: {
        legend: {
          display: named > 1,
          labels: {boxWidth: 14, boxHeight: 1, filter: (/** @type {any} */ item) => item.text},
        },
        tooltip: {filter: (/** @type {any} */ item) => item.dataset.label},
      },
    },
  }));
}

/**
 * @param {{label: string, value: number, colour: string}[]} bars
 * @param {{x: string, y: string}} titles
 */
export function barChart(bars, {x, y}) {
  return chart(`${y} by ${x.toLowerCase()}`, (palette) => ({
    type: 'bar',
    data: {
      labels: bars.map(({label}) => shortened(label)),
      datasets: [{
        label: y,
        data: bars.map(({value}) => value),
        backgroundColor: bars.map(({colour}) => palette(colour)),
        borderRadius: 4,
        maxBarThickness: 72,
      }],
    },
    options: {
      scales: {
        x: {title: axisTitle(x), grid: {display: false}},
        y: {title: axisTitle(y), ticks: {maxTicksLimit: 7}},
      },
      plugins: {legend: {display: false}},
    },
  }));
}

/**
 * @param {{label: string, value: number, margin: number, colour?: string}[]} estimates
 * @param {string} title
 */
export function errorBarChart(estimates, title) {
  const ends = estimates.flatMap(({value, margin}) => [value - margin, value + margin]);
  const element = chart(`${title}, with 95% intervals`, (palette) => {
    const inks = estimates.map(({colour = 'accent'}) => palette(colour));
    return {
      type: 'bar',
      data: {
        labels: estimates.map(({label}) => shortened(label)),
        datasets: [{
          type: 'line', label: title, data: estimates.map(({value}) => value), showLine: false,
          pointRadius: 5, pointBackgroundColor: inks, pointBorderColor: inks,
        }, {
          label: '95% interval', barThickness: 3, backgroundColor: inks,
          data: estimates.map(({value, margin}) =>
            [value - margin, value + margin].map((end) => Number(end.toPrecision(4)))),
        }],
      },
      options: {
        indexAxis: 'y',
        interaction: {mode: 'index', axis: 'y', intersect: false},
        scales: {
          x: {title: axisTitle(title), offset: false, ...span(ends, 0.05),
            ticks: {maxRotation: 0, includeBounds: false}},
          y: {grid: {display: false}, ticks: {autoSkip: estimates.length > 60}},
        },
        plugins: {legend: {display: false}},
      },
    };
  });
  const sizes = [[4, 'short'], [10, 'usual'], [24, 'tall'], [Infinity, 'tallest']];
  element.className = String(sizes.filter(([most]) => estimates.length <= most)[0][1]);
  return element;
}
