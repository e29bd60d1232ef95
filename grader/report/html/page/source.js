// The source, with findings and costs beside each line.

const COST_COLUMNS = [
  ['instructions', ['warp_instructions']],
  ['conflicts', ['shared_bank_conflicts']],
  ['divergent', ['divergent_branches']],
  ['atomics', ['global_atomics', 'shared_atomics']],
  ['flops', ['fp16_flops', 'fp32_flops', 'fp64_flops', 'tensor_flops']],
];
const LONGEST_WHOLE_FILE = 400, CONTEXT_LINES = 6, LONGEST_LINE = 300;

const TOKEN = new RegExp([
  /(\/\/.*|\/\*[^]*?\*\/)/,
  /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')/,
  /(#\w+|\b(?:__\w+__|__sync\w+|if|else|for|while|do|return|const|void|int|float|double)\b)/,
].map(part => part.source).join('|'));

// Each line as a list of pieces. Splitting leaves plain text, and then one piece for each group.
function colouredLines(text) {
  const lines = [[]];
  text.replace(/\r\n?/g, '\n').trimEnd().split(TOKEN).forEach((piece, i) => {
    const style = [undefined, 'comment', 'literal', 'keyword'][i % 4];
    piece?.split('\n').forEach((part, row) => {
      if (row > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([style, part.slice(0, LONGEST_LINE)]);
    });
  });
  return lines;
}

// What belongs beside each line of a file, by its number.
function notesOf(file, view) {
  const notes = new Map();
  const add = (place, key, item) => {
    if (place.file !== file) return;
    if (!notes.has(place.line)) notes.set(place.line, {costs: [], accesses: [], findings: []});
    notes.get(place.line)[key].push(item);
  };
  view.lines.forEach(line => add(line, 'costs', line));
  view.accesses.forEach(access => add(access.place, 'accesses', access));
  for (const finding of view.findings)
    finding.locations.forEach(at => add(at, 'findings', finding));
  return notes;
}

function costOf(lines, counters) {
  return total(lines, line => total(counters, name => line[name]));
}

function accessChip(access, showAccess) {
  const {tone, brief} = judgeAccess(access);
  const attributes = {class: `badge ${tone}`, onclick: () => showAccess(access)};
  return html('button', attributes, `${access.action} ${arrayName(access)}: ${brief}`);
}

function sourceRows(number, pieces, note, columns, showAccess) {
  const {costs = [], accesses = [], findings = []} = note ?? {};
  const tone = findings.length ? toneOf(findings[0]) : undefined;
  const count = ([title, counters]) => html(
      'td', {class: `count ${title}`},
      costOf(costs, counters) > 0 && grouped(costOf(costs, counters)));
  const below = (style, content) => html(
      'tr', {class: tone}, columns.map(([title]) => html('td', {class: title})), html('td'),
      html('td', {class: style}, content));
  const code = pieces.map(([style, text]) => style ? html('span', {class: style}, text) : text);
  const ownFindings = [...new Set(findings)].filter(({locations}) => locations[0].line === number);
  return [
    html(
        'tr', {class: tone}, columns.map(count), html('td', {class: 'number'}, number),
        html('td', {}, code)),
    accesses.length > 0 && below('chips', accesses.map(each => accessChip(each, showAccess))),
    ownFindings.map(({message}) => below('remark', `▲ ${message.replaceAll('`', '')}`)),
  ];
}

function sourceTable(text, notes, showAccess) {
  const lines = colouredLines(text), allCosts = [...notes.values()].flatMap(note => note.costs);
  const columns = COST_COLUMNS.filter(([, counters]) => costOf(allCosts, counters) > 0);
  const isShown = number => lines.length <= LONGEST_WHOLE_FILE ||
      range(2 * CONTEXT_LINES + 1).some(i => notes.has(number + i - CONTEXT_LINES));
  const rows = lines.map((pieces, i) => {
    if (isShown(i + 1)) return sourceRows(i + 1, pieces, notes.get(i + 1), columns, showAccess);
    return isShown(i) && html('tr', {}, html('td', {class: 'dim'}, '⋮'));
  });
  const heading = html('tr', {}, columns.map(([title]) => html('th', {class: title}, title)));
  return html(
      'div', {class: 'scroll', tabindex: 0}, html('table', {class: 'source'}, heading, rows));
}

function sourceSection(view, showAccess) {
  const files = Object.entries(view.sources).filter(([, text]) => text);
  if (!files.length) return null;
  const key = 'Counts are the simulator\'s, and an instruction counts once for each warp. ' +
      'Choose a label under a line to see the lanes of that access.';
  const table =
      ([file, text]) => [html('h3', {}, file), sourceTable(text, notesOf(file, view), showAccess)];
  return section(
      'source', 'Source', view.lines.length > 0 && paragraph(key, 'dim'), files.map(table));
}
