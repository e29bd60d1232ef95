// The smallest failing case: its values, and where its first wrong element came from.

const GRID_SUFFIXES = {
  input: '',
  expected: ', expected',
  actual: ', actual'
};
const CELL_KINDS = [
  {tone: 'bad', text: 'wrong', matches: cell => cell.wrong},
  {tone: 'good', text: 'used, as it should be', matches: cell => cell.used && cell.required},
  {tone: 'warn', text: 'used', matches: cell => cell.used},
  {tone: 'plain', text: 'should be used', matches: cell => cell.required},
];

function findCellKind(cell) {
  return CELL_KINDS.find(({matches}) => matches(cell));
}

function drawValueGrid({buffer, role, excerpt, first_column, rows}) {
  const drawCell = cell =>
      html('td', {class: findCellKind(cell)?.tone, title: findCellKind(cell)?.text}, cell.text);
  return html(
      'table', {class: 'values'},
      html('caption', {}, buffer + GRID_SUFFIXES[role] + (excerpt ? ' (excerpt)' : '')),
      html('tr', {}, html('th'), rows[0].cells.map((_, i) => html('th', {}, first_column + i))),
      rows.map(row => html('tr', {}, html('th', {}, row.label), row.cells.map(drawCell))));
}

function describeUse(element, {buffer, used, required, correct}) {
  const usedText = used ? `\`${used}\`` : `no element of \`${buffer}\``;
  const requiredText = required ? `\`${required}\`` : 'none';
  if (used === null) return `\`${element}\` should use ${requiredText}.`;
  if (required === null) return `\`${element}\` used ${usedText}.`;
  if (!required && !correct) {
    return `\`${element}\` used ${usedText}. ` +
        `In this case, its expected value does not depend on \`${buffer}\`.`;
  }
  return `\`${element}\` used ${usedText}, ` +
      (correct ? 'as it should.' : `and should use ${requiredText}.`);
}

function describeWriter({kernel, thread, block, launch, atomic, location}) {
  const action = atomic ? 'made its last atomic update' : 'wrote it';
  return [
    paragraph(
        `Thread ${thread} of block ${block} of \`${kernel}\` ${action}` +
        (launch ? `, in launch ${launch + 1} of the call.` : '.')),
    location && citation(location),
  ];
}

function counterexampleSection({counterexample: example}) {
  if (!example) return null;
  const cells = example.grids.flatMap(grid => grid.rows).flatMap(row => row.cells);
  const kinds = CELL_KINDS.filter(kind => cells.some(cell => findCellKind(cell) === kind));
  const drawGrids = grids => grids.length > 0 &&
      html('div', {class: 'pair scroll', tabindex: 0}, grids.map(drawValueGrid));
  return section(
      'counterexample', `The smallest failing case: ${example.case}`,
      html('p', {}, html('code', {}, example.call)),
      drawGrids(example.grids.filter(({role}) => role === 'input')),
      drawGrids(example.grids.filter(({role}) => role !== 'input')),
      html(
          'div', {class: 'legend'}, kinds.map(({tone, text}) => badge(tone, text)),
          cells.some(cell => cell.text === '-') && html('span', {class: 'dim'}, '- unwritten')),
      html(
          'div', {class: 'note bad'}, paragraph(example.message),
          example.writer && describeWriter(example.writer),
          example.uses.map(use => paragraph(describeUse(example.element, use)))));
}
