// An element that owns one Chart.js chart, and redraws it when its data or the theme changes.

export class PlotElement extends HTMLElement {
  constructor() {
    super();
    /** @type {Plot|null} */
    this.describe = null;
    /** @type {any} */
    this.chart = null;
    this.redraw = () => this.draw();
    this.seen = false;
    this.watcher = new IntersectionObserver((entries) => {
      this.seen = entries.some((entry) => entry.isIntersecting);
      if (this.seen) this.watcher.disconnect();
      this.draw();
    }, {rootMargin: '300px'});
  }

  get plot() {
    return this.describe;
  }

  set plot(describe) {
    this.describe = describe;
    this.draw();
  }

  connectedCallback() {
    addEventListener('themechange', this.redraw);
    if (this.hasAttribute('data-lazy')) this.watcher.observe(this);
    // By then an update has taken what it wants, and the page has a size.
    queueMicrotask(this.redraw);
  }

  disconnectedCallback() {
    removeEventListener('themechange', this.redraw);
    this.watcher.disconnect();
    this.clear();
  }

  clear() {
    if (this.chart) this.chart.destroy();
    this.chart = null;
    this.replaceChildren();
  }

  draw() {
    if (!this.isConnected || !this.describe || (this.hasAttribute('data-lazy') && !this.seen)) return;
    const style = getComputedStyle(this);
    /** @type {Palette} */
    const colour = (name) => style.getPropertyValue(`--${name}`).trim();
    Object.assign(Chart.defaults, {color: colour('muted'), borderColor: colour('line')});
    Chart.defaults.font.family = style.fontFamily;
    const {height, ...config} = this.describe(colour);
    this.style.height = height ? `${height}px` : '';
    Object.assign(config.options, {animation: false, maintainAspectRatio: false, locale: 'en'});
    // A plot may give the same scale each time, so this theme's colours go in a copy.
    for (const [name, scale] of Object.entries(config.options.scales)) {
      config.options.scales[name] = {
        ...scale,
        ticks: {color: colour('muted'), ...scale.ticks},
        grid: {color: colour('line'), borderColor: colour('line'), ...scale.grid},
      };
    }
    if (this.chart && this.chart.config.type === config.type) {
      Object.assign(this.chart, {data: config.data, options: config.options}).update();
      return;
    }
    this.clear();
    this.chart = new Chart(this.appendChild(document.createElement('canvas')), config);
  }
}

customElements.define('sumito-plot', PlotElement);
