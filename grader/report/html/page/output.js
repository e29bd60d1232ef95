// The map of wrong elements, and the pictures that image tasks make.

const VERDICTS = {
  '.': {colour: [120, 190, 150], text: 'right'},
  'x': {colour: [185, 25, 35], text: 'wrong'},
  'u': {colour: [250, 215, 80], text: 'never written'},
};
const WRAPPED_COLUMNS = 32;

function indexRange(cell, size, count) {
  const first = cell * size, last = Math.min(count, first + size) - 1;
  return first === last ? `[${first}]` : `[${first} to ${last}]`;
}

function wrongMap(map) {
  const columns = map.rows > 1 ? map.columns : Math.min(map.columns, WRAPPED_COLUMNS);
  const verdictAt = (column, row) => VERDICTS[map.cells[row * columns + column]];
  const describe = (column, row) => {
    if (!verdictAt(column, row)) return 'That is past the end.';
    const where = map.rows > 1 ? indexRange(row, map.cell_height, map.height) +
            indexRange(column, map.cell_width, map.width) :
                                 indexRange(row * columns + column, map.cell_width, map.width);
    return `${map.buffer}${where}: ${verdictAt(column, row).text}.`;
  };
  const first = Math.max(0, map.cells.search(/[xu]/)), each = map.cell_width * map.cell_height;
  return [
    cellMap({
      columns,
      rows: Math.ceil(map.cells.length / columns),
      colourOf: (column, row) => verdictAt(column, row)?.colour,
      describe,
      title: `Which elements of ${map.buffer} are wrong`,
      start: [first % columns, first / columns],
    }),
    legend(...Object.values(VERDICTS).map(({colour, text}) => [cssColour(colour), text])),
    paragraph(
        (each > 1 ? `A cell stands for ${each} elements, and shows the worst of them. ` :
                    'Each cell is an element. ') +
            (map.rows > 1 ? 'Row 0 is at the top.' :
                            'The array runs left to right, row after row.'),
        'dim'),
  ];
}

function imageFigure({width, height, channels}, hex, caption) {
  const byte = at => parseInt(hex.substr(2 * at, 2), 16);
  const colourOf = (column, row) => {
    const at = (row * width + column) * channels;
    if (Number.isNaN(byte(at))) return VERDICTS.u.colour;
    return range(3).map(channel => byte(at + channel % channels));
  };
  const canvas = paint(width, height, colourOf, {'aria-label': caption});
  return html('figure', {}, canvas, html('figcaption', {}, caption));
}

function outputSection({map, images = []}) {
  if (!map && !images.length) return null;
  const pair = image => html(
      'div', {class: 'pair'}, imageFigure(image, image.actual, `Your ${image.buffer}`),
      imageFigure(image, image.expected, 'What it should be'));
  const hasHoles = images.some(image => image.actual.includes('-'));
  return section(
      'output', 'The output', images.map(pair),
      hasHoles && paragraph('Yellow pixels were never written.', 'dim'),
      map && [html('h3', {}, `Which elements of ${map.buffer} are wrong`), wrongMap(map)]);
}
