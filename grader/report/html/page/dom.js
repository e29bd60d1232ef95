// Builds elements. Text only ever enters the page as text nodes, so a student's is never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  return replace(element, children);
}

// Children may be nested lists, and those that are false, null, undefined or '' are left out.
function replace(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

// On a narrow screen a drawing scrolls, since its text would shrink past reading.
function drawing(width, height, label, ...children) {
  const size = `min-width: ${width * 0.85}px; max-width: ${width * 1.15}px`;
  const attributes = {viewBox: `0 0 ${width} ${height}`, style: size, 'aria-label': label};
  return html(
      'div', {class: 'scroll', tabindex: 0}, svg('svg', {...attributes, role: 'img'}, children));
}

function label(x, y, text, style) {
  return svg('text', {x, y, class: style}, text);
}

function section(id, title, ...children) {
  return html('section', {id, tabindex: -1}, html('h2', {}, title), children);
}

function badge(tone, text) {
  return html('span', {class: `badge ${tone}`}, text);
}

function paragraph(text, style) {
  const pieces = (text ?? '').split('`').map((piece, i) => i % 2 ? html('code', {}, piece) : piece);
  return text && html('p', {class: style}, pieces);
}

function legend(...entries) {
  const entry = ([colour, text]) =>
      html('span', {}, html('i', {style: `background: ${colour}`}), text);
  return html('div', {class: 'legend'}, entries.map(entry));
}

function chooser(title, texts, onchange) {
  const options = texts.map((text, value) => html('option', {value}, text));
  return html('label', {}, `${title} `, html('select', {onchange}, options));
}

function readout() {
  return html('p', {class: 'readout', 'aria-live': 'polite'});
}

function range(count) {
  return Array.from({length: count}, (_, i) => i);
}

function total(list, valueOf) {
  return list.reduce((sum, item) => sum + (valueOf(item) || 0), 0);
}

function grouped(number) {
  return number.toLocaleString('en');
}

function rounded(number) {
  return grouped(Number.isInteger(number) ? number : Number(number.toPrecision(3)));
}

function counted(count, noun, plural = `${noun}s`) {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

function volume(shape) {
  return shape[0] * shape[1] * shape[2];
}

// Such as "(3,1)" for number 19 of a shape 16 wide. Unused dimensions are left out.
function coordinates(number, shape) {
  const [width, height, depth] = shape;
  const all = [number % width, Math.floor(number / width) % height];
  all.push(Math.floor(number / width / height));
  return height * depth > 1 ? `(${all.slice(0, depth > 1 ? 3 : 2)})` : `${number}`;
}

// The simulator knows no name for memory from cudaMalloc, but the line that allocates it has one.
function arrayName({array, origin}) {
  const named = origin?.source.match(/(?:Malloc\w*|HostAlloc)\s*\([^,]*&\s*([\w.>[\]-]+)/);
  return array ?? named?.[1] ?? (origin ? `the array of line ${origin.line}` : 'an array');
}
