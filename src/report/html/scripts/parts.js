// What all views are built from. Text enters the page only as text nodes and attribute values, never as markup.

const PAGE_ROWS = 25;

// As printable() in base/text.h, but for newlines. Unescaped, these could hide or reorder the text around them.
const INVISIBLE = /(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
function escaped(character) {
  const code = character.codePointAt(0);
  const [prefix, digits] = code < 0x80 ? ["\\x", 2] : code <= 0xffff ? ["\\u", 4] : ["\\U", 8];
  return prefix + code.toString(16).padStart(digits, "0");
}
const printable = (value) => (typeof value === "string" ? value.replace(INVISIBLE, escaped) : value);

// "div.a.b" is a div of the classes a and b. Children may be nested lists; false, null and "" are left out.
function h(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, printable(value));
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(printable(child));
  return element;
}

const numberFormat = new Intl.NumberFormat("en");
const number = (value) => numberFormat.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const nameOf = (object) => (object.namespace ? `${object.namespace}/${object.name}` : object.name);
const deviceText = ({ driver, pool, device }) => `${driver}/${pool}/${device}`;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item) ?? 0), 0);
const cores = (millis = 0) => number(Math.round(millis / 10) / 100);
const gibibytes = (bytes = 0) => `${number(Math.round((10 * bytes) / 2 ** 30) / 10)} GiB`;

// Of a node, a zone or the cluster. side is "requested" or "limits".
function share(footprint, side, resource) {
  const all = footprint.allocatable[resource];
  return all ? (footprint[side][resource] ?? 0) / all : 0;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const headline = (tone, text) => h(text.length > 70 ? `h1.long.${tone}` : `h1.${tone}`, null, text);
const section = (title, ...content) => h("section", null, h("h2", null, title), content);
const bullets = (lines) => lines?.length > 0 && h("ul", null, lines.map((line) => h("li", null, line)));
const badge = (tone, text) => h(`span.badge.${tone}`, null, text);

// Each is [label, value, tone].
function tiles(...figures) {
  const tile = ([label, value, tone]) =>
    h(tone && value ? `div.tile.${tone}` : "div.tile", null,
      h("b", null, typeof value === "number" ? number(value) : value), label);
  return h("div.tiles", null, figures.map(tile));
}

function sized(element, fraction) {
  element.style.width = `${100 * Math.min(fraction, 1)}%`;
  return element;
}

function gauge(fraction, label = percent(fraction)) {
  const bar = sized(h(fraction > 1 ? "span.over" : "span"), fraction);
  return h("span.gauge", null, h("span", null, label), h("span.track", null, bar));
}

// Each part is {name, value, series}. The bar is full at whole.
function stack(parts, whole) {
  const label = (part) => `${part.name} ${number(part.value)}`;
  const piece = (part) =>
    sized(h(`span.series-${part.series}`, { title: label(part) }, part.value / whole > 0.035 && number(part.value)),
          part.value / whole);
  return h("div.stack", { role: "img", "aria-label": parts.map(label).join(", ") },
           parts.filter((part) => part.value > 0).map(piece));
}

const legend = (parts) =>
  h("div.legend", null, parts.map((part) => h("span", null, h(`i.series-${part.series}`), part.name)));

// Its content is made when it is first opened.
function fold(summary, content, open = false) {
  const body = h("div");
  const make = () => body.hasChildNodes() || fill(body, content());
  const element = h("details.fold", { ontoggle: make }, h("summary", null, summary), body);
  if (open) make();
  element.open = open;
  return element;
}

// Puts the first few items in the container, and returns a button that shows more.
function paged(container, items, render, first = PAGE_ROWS) {
  const button = h("button.more", { type: "button", onclick: () => showMore(Math.max(4 * PAGE_ROWS, shown)) });
  let shown = 0;
  function showMore(count) {
    const added = items.slice(shown, shown + count).map((item, index) => render(item, shown + index));
    for (const element of added) container.append(element);
    shown += added.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown === items.length && document.activeElement === button) {
      added[0].tabIndex = -1;
      added[0].focus();
    }
    button.hidden = shown === items.length;
  }
  fill(container);
  showMore(first);
  return button;
}

function list(items, render, first) {
  const container = h("div");
  return [container, paged(container, items, render, first)];
}

// Each column is {title, value, cell}. It is sorted by value, and shows cell, or else value. A column with no value
// cannot be sorted.
function table(columns, rows, first) {
  const body = h("tbody");
  const footer = h("div");
  const cell = (column, row) => h("td", null, (column.cell ?? column.value)(row));
  const show = (ordered) =>
    fill(footer, paged(body, ordered, (row) => h("tr", null, columns.map((column) => cell(column, row))), first));

  function sortBy(column, header) {
    const before = header.getAttribute("aria-sort");
    const rising = before ? before === "descending" : typeof column.value(rows[0]) === "string";
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", rising ? "ascending" : "descending");
    const order = (a, b) => (column.value(a) > column.value(b)) - (column.value(a) < column.value(b));
    show([...rows].sort((a, b) => (rising ? order(a, b) : order(b, a))));
  }

  function heading(column) {
    const header = h("th", { scope: "col" });
    const onclick = () => sortBy(column, header);
    return fill(header, column.value && rows.length > 1 ? h("button", { type: "button", onclick }, column.title) : column.title);
  }

  show(rows);
  return [h("div.scroll", null, h("table", null, h("thead", null, h("tr", null, columns.map(heading))), body)), footer];
}

// A section that is left out if it has no rows.
const tableSection = (title, columns, rows) => rows?.length > 0 && section(title, table(columns, rows));

const textColumn = (title, field) => ({ title, value: (row) => row[field] ?? "" });
const countColumn = (title, field) => ({ title, value: (row) => row[field], cell: (row) => number(row[field]) });
const WORKLOAD_COLUMN = { title: "Workload", value: (row) => `${row.kind}/${nameOf(row)}` };
const groupColumn = (report) => ({ title: report.groupBy === "pool" ? "Pool" : report.groupBy, value: (row) => row.name ?? "(none)" });
const poolSections = (report) => [
  tableSection("Nodes that pools add", ["Name", "Pool", "Type", "Zone"].map((title) => textColumn(title, title.toLowerCase())), report.newNodes),
  tableSection(`By ${report.groupBy}`, [groupColumn(report), countColumn("Nodes", "nodes"), countColumn("New nodes", "newNodes"),
                                        countColumn("Pods placed", "pods")], report.groups)];

const reasonColumns = [{ title: "Subject", value: (row) => row.subject }, { title: "Reason", value: (row) => row.reason }];

const notJudged = (report) => [
  tableSection("Inferred", reasonColumns, report.inferred),
  report.notJudged?.length > 0 &&
  section("Not judged", table(reasonColumns, report.notJudged),
          h("p", null, "For what does not matter, add to trust in the settings:"), h("pre", null, report.trustEntries.join("\n")))];
