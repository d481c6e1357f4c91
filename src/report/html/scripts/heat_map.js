// Nodes as coloured cells, by zone. A map is one stop for the Tab key, and the arrow keys move within it.

// A metric is {title, value, text}. Its colour deepens from `least`, or 0, to `whole`, or the largest value. `lacking`
// is the word for a node that has no value.
const shareMetric = (title, side, resource) =>
  ({ title, value: (node) => share(node, side, resource), text: percent, whole: 1 });

const LOAD_METRICS = [
  { title: "Pods", value: (node) => node.pods, text: number },
  shareMetric("CPU requests", "requested", "cpu"),
  shareMetric("Memory requests", "requested", "memory"),
  shareMetric("Memory limits", "limits", "memory"),
];

// The extended resources and the drivers' devices that any of these nodes or zones offer, GPUs first.
function accelerators(places) {
  const names = new Set(places.flatMap((place) => Object.keys(place.allocatable)));
  return [...names].filter((name) => name.includes("/") && !name.includes("kubernetes.io/")).sort()
    .sort((a, b) => b.includes("gpu") - a.includes("gpu")).slice(0, 3);
}

const acceleratorMetrics = (places) => accelerators(places).map((name) =>
  ({ title: name, text: percent, whole: 1, lacking: "has none",
     value: (place) => (place.allocatable[name] ? (place.requested[name] ?? 0) / place.allocatable[name] : undefined) }));

const loadMetrics = (nodes) => [...LOAD_METRICS, ...acceleratorMetrics(nodes)];

function loadText(node) {
  const { requested, allocatable } = node;
  return `${counted(node.pods, "pod")}, ${cores(requested.cpu)} of ${cores(allocatable.cpu)} CPUs and ` +
         `${gibibytes(requested.memory)} of ${gibibytes(allocatable.memory)} requested` +
         accelerators([node]).map((name) => `, ${number(requested[name] ?? 0)} of ${number(allocatable[name])} ${name}`).join("");
}

class HeatMap {
  static count = 0;

  // panes:   [{title, nodes}], which share one scale. A node may be in only some of them.
  // marks:   a Map from a node's name to {tone, label}, which is drawn as a ring.
  // closed:  the word for nodes that take no pods. isClosed says which those are.
  // explain: more to say about a node, given its name.
  constructor({ panes, metrics = loadMetrics(panes.flatMap((pane) => pane.nodes)), marks = new Map(), closed = "cordoned",
                isClosed = (node) => node.cordoned, explain = () => null }) {
    Object.assign(this, { metrics, marks, closed, isClosed, explain, id: `map-${HeatMap.count++}`, sought: "" });
    const all = new Map([...panes].reverse().flatMap((pane) => pane.nodes).map((node) => [node.name, node]));
    this.zones = [...groupBy([...all.values()], (node) => node.zone ?? "")].sort(([a], [b]) => (a < b ? -1 : 1));
    this.order = this.zones.flatMap(([, nodes]) => nodes);
    this.labelled = this.order.length <= 24;
    this.panes = panes.map((pane, index) => this.makePane(pane, index));
    this.legend = h("div.legend");
    this.readout = h("div.readout", { "aria-live": "polite" });
    this.element = h("div", null, this.makeControls(), h("div.panes", null, this.panes.map((pane) => pane.element)),
                     this.legend, this.readout);
    this.paint(metrics[0]);
    const values = this.panes.at(-1).nodes.map((node) => (node && metrics[0].value(node)) ?? 0);
    const marked = this.order.findIndex((node) => node.name === marks.keys().next().value);
    this.select(marked >= 0 ? marked : Math.max(values.indexOf(largest(values, (value) => value)), 0));
  }

  makeControls() {
    const choice = (metric, index) => {
      const input = h("input", { type: "radio", name: this.id, onchange: () => this.paint(metric) });
      input.checked = index === 0;
      return h("label", null, input, h("span", null, metric.title));
    };
    const oninput = (event) => this.find(event.target.value);
    return h("div.controls", null,
             h("div.choices", { role: "radiogroup", "aria-label": "Colour by" }, this.metrics.map(choice)),
             h("input", { type: "search", placeholder: "Find a node", "aria-label": "Find a node", oninput }));
  }

  makePane({ title, nodes }, paneIndex) {
    const byName = new Map(nodes.map((node) => [node.name, node]));
    const cells = this.order.map((_, index) => h("div", { role: "option", id: `${this.id}-${paneIndex}-${index}` }));
    let taken = 0;
    const zone = ([name, members]) => {
      const present = members.map((node) => byName.get(node.name)).filter(Boolean);
      const label = `${name || "No zone"} · ${counted(present.length, "node")} · ` +
                    counted(sum(present, (node) => node.pods), "pod");
      return h("div", { role: "group", "aria-label": label }, h("div.zone-name", { "aria-hidden": true }, label),
               h("div.cells", null, cells.slice(taken, (taken += members.length))));
    };
    const count = this.order.length;
    const size = this.labelled ? "labelled" : count <= 400 ? "large" : count <= 1500 ? "medium" : "small";
    const point = (event) => this.select(cells.indexOf(event.target.closest(".cell")));
    const map = h(`div.map.size-${size}`,
                  { role: "listbox", tabindex: 0, "aria-label": title ?? "Nodes by zone", onclick: point,
                    onmousemove: point, onkeydown: (event) => this.press(event, cells) },
                  this.zones.map(zone));
    return { title, map, cells, nodes: this.order.map((node) => byName.get(node.name)),
             element: h("div", null, title && h("h3", null, title), map) };
  }

  paint(metric) {
    this.metric = metric;
    const whole = metric.whole ?? largest(this.panes, (pane) => largest(pane.nodes.filter(Boolean), metric.value));
    const least = metric.least < whole ? metric.least : 0;
    const heatOf = (value) => Math.max((value - least) / (whole - least), 0) || 0;
    const used = new Set();
    for (const pane of this.panes) {
      pane.cells.forEach((cell, index) => {
        for (const name of this.paintCell(cell, this.order[index].name, pane.nodes[index], heatOf)) used.add(name);
      });
    }
    const key = (classes, label) => h("span", null, h(`i.${classes}`), label);
    const rings = new Map([...this.marks.values()].map((mark) => [mark.tone, mark.label]));
    fill(this.legend, h("span", null, metric.text(least), h("i.ramp"), metric.text(whole)),
         used.has("over") && key("over", `over ${metric.text(whole)}`),
         used.has("void") && key("void", metric.lacking ?? "not there"),
         used.has("closed") && key("closed", this.closed),
         [...rings].map(([tone, label]) => key(`flagged.${tone}`, label)));
  }

  // Returns the cell's classes.
  paintCell(cell, name, node, heatOf) {
    const value = node && this.metric.value(node);
    const heat = heatOf(value);
    const mark = node && this.marks.get(name);
    const text = value === undefined ? "–" : this.metric.text(value);
    const classes = ["cell", value === undefined && "void", heat > 1 ? "over" : heat > 0.5 && "deep",
                     node && this.isClosed(node) && "closed", mark && `flagged ${mark.tone}`,
                     !name.includes(this.sought) && "dim"].filter(Boolean);
    cell.className = classes.join(" ");
    cell.style.setProperty("--heat", percent(Math.min(heat, 1)));
    cell.setAttribute("aria-label", printable(`${name}: ${text}`));
    if (this.labelled) fill(cell, name, h("b", null, text));
    return classes;
  }

  find(text) {
    this.sought = text.trim();
    this.paint(this.metric);
    const exact = this.order.findIndex((node) => node.name === this.sought);
    this.select(exact >= 0 ? exact : this.order.findIndex((node) => node.name.includes(this.sought)));
  }

  select(index) {
    if (index < 0 || index >= this.order.length || index === this.selected) return;
    for (const { map, cells } of this.panes) {
      cells[this.selected]?.removeAttribute("aria-selected");
      cells[index].setAttribute("aria-selected", true);
      map.setAttribute("aria-activedescendant", cells[index].id);
    }
    this.selected = index;
    const { name, zone } = this.order[index];
    const load = ({ title, nodes }) => (title ? `${title}: ` : "") + (nodes[index] ? loadText(nodes[index]) : "not there");
    fill(this.readout, h("b", null, name), h("span.faint", null, zone && `${zone} · `, this.panes.map(load).join(". ")),
         this.explain(name));
  }

  // Up and down keep to the column within a zone, and then go on to the next zone.
  press(event, cells) {
    const at = this.selected;
    const grid = cells[at].parentNode;
    const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const first = cells.indexOf(grid.firstChild);
    const last = first + grid.childElementCount - 1;
    const target = {
      ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: Math.max(at - columns, first - 1),
      ArrowDown: Math.min(at + columns, last + 1), PageUp: first - 1, PageDown: last + 1, Home: 0, End: cells.length - 1,
    }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.select(target);
    cells[this.selected].scrollIntoView({ block: "nearest" });
  }
}

const mapSection = (title, options) =>
  options.panes.some((pane) => pane.nodes.length > 0) && section(title, new HeatMap(options).element);

// For pods that a report counts by node. placed is a Map from a node's name to that count.
function placedMap(title, label, nodes, placed) {
  const value = (node) => placed.get(node.name) ?? 0;
  return mapSection(title, { panes: [{ nodes }], metrics: [{ title: label, value, text: number }, ...loadMetrics(nodes)],
                             explain: (name) => h("p", null, `${label}: ${number(value({ name }))}`) });
}
