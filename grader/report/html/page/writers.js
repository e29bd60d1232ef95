// Which block and thread wrote each element.

const NOBODY = [128, 132, 140], MAX_ELEMENTS = 1 << 22;
// An odd number of colours, so that the blocks above and below differ in most grids.
const PALETTE = [
  [60, 130, 220], [240, 160, 40], [40, 170, 120], [215, 105, 165], [100, 195, 235], [215, 90, 40],
  [150, 115, 220], [190, 195, 60], [30, 150, 160], [175, 125, 85], [235, 130, 125]
];

// Undoes the simulator's packing: each item is a step, or [start, length] of earlier steps.
function unpackWriters(items) {
  const count = Math.min(MAX_ELEMENTS, total(items, item => item[1] ?? 1));
  const threads = new Float64Array(count);
  let at = 0;
  for (const item of items) {
    if (!Array.isArray(item)) threads[at++] = item;
    for (let i = 0; i < item[1] && at < count; i++) threads[at++] = threads[item[0] + i];
  }
  for (let i = 1; i < count; i++) threads[i] += threads[i - 1];
  return threads;
}

// Neighbouring elements mostly come from one launch, so the last one found is tried first.
function writerFinder(launches) {
  let index = 0;
  return number => {
    while (index > 0 && number < launches[index].first_thread) index--;
    while (number >= launches[index + 1]?.first_thread) index++;
    const launch = launches[index], rank = number - launch.first_thread,
          size = volume(launch.block);
    return {index, launch, block: Math.floor(rank / size), thread: rank % size, size};
  };
}

// A program does not say how long its rows are. Those of a 2-D launch are mostly as wide as it is.
function guessRowLength(count, {grid, block}) {
  const across = grid[0] * block[0];
  const fitting = range(block[0]).map(i => across - i).find(length => count % length === 0);
  if (grid[1] * block[1] > 1 && fitting) return fitting;
  return count <= 32 ? count : 2 ** Math.max(5, Math.ceil(Math.log2(Math.sqrt(count))));
}

// Where each cell's element starts in memory, and what it is called.
function layoutOf(written, buffer, rowLength) {
  const name = arrayName(written);
  if (buffer?.rows > 1) {
    return {
      columns: buffer.width,
      rows: buffer.rows,
      byteOf: (column, row) => row * buffer.pitch + column * buffer.element_bytes,
      nameOf: (column, row) => `${name}[${row}][${column}]`,
    };
  }
  const size = buffer?.element_bytes ?? written.element_bytes;
  return {
    columns: rowLength,
    rows: Math.ceil(Math.min(written.array_bytes / size, MAX_ELEMENTS) / rowLength),
    byteOf: (column, row) => (row * rowLength + column) * size,
    nameOf: (column, row) => `${name}[${row * rowLength + column}]`,
  };
}

const COLOURINGS = [
  ['block', writer => PALETTE[(writer.block + writer.index) % PALETTE.length]],
  ['warp', writer => PALETTE[Math.floor(writer.thread / LANES) % PALETTE.length]],
  ['thread', () => PALETTE[0]],
  ['launch', writer => PALETTE[writer.index % PALETTE.length]],
];

function writersMap(written, threads, layout, launches, colouring) {
  const find = writerFinder(launches), colour = [0, 0, 0];
  const numberAt = (column, row) =>
      threads[Math.floor(layout.byteOf(column, row) / written.element_bytes)];
  const colourOf = (column, row) => {
    const number = numberAt(column, row);
    if (!number) return number === 0 && NOBODY;
    const writer = find(number), base = colouring(writer);
    const paleness = 0.6 * (1 - writer.thread / writer.size);
    for (let i = 0; i < 3; i++) colour[i] = base[i] + (255 - base[i]) * paleness;
    return colour;
  };
  const describe = (column, row) => {
    const number = numberAt(column, row), name = layout.nameOf(column, row);
    if (!number) return number === 0 ? `No thread wrote ${name}.` : `${name} was not recorded.`;
    const {launch, block, thread} = find(number);
    return `${name} was ${written.atomic ? 'last updated' : 'written'} by thread ` +
        `${coordinates(thread, launch.block)} of block ${coordinates(block, launch.grid)}, in ` +
        `${launch.kernel}.`;
  };
  return cellMap({...layout, colourOf, describe, title: 'The writer of each element'});
}

function writersPicture(written, buffer, launches) {
  const threads = unpackWriters(written.steps), body = html('div');
  const count = buffer?.width ?? Math.floor(written.array_bytes / written.element_bytes);
  const {launch} = writerFinder(launches)(threads.find(number => number) ?? 1);
  const onchange = () => draw();
  const colours = chooser('Colour by', COLOURINGS.map(([name]) => name), onchange);
  const length =
      html('input', {type: 'number', min: 1, value: guessRowLength(count, launch), onchange});
  function draw() {
    const layout = layoutOf(written, buffer, Math.max(1, Math.min(count, length.value | 0)));
    const colouring = COLOURINGS[colours.lastChild.value][1];
    replace(body, writersMap(written, threads, layout, launches, colouring));
  }
  draw();
  const isPartial = threads.length < Math.floor(written.array_bytes / written.element_bytes);
  return [
    html(
        'div', {class: 'controls'}, colours,
        !(buffer?.rows > 1) && html('label', {}, 'Elements in a row ', length)),
    body,
    legend(
        [
          `linear-gradient(90deg, #c5daf5, ${cssColour(PALETTE[0])})`,
          'first to last thread of a block'
        ],
        [cssColour(NOBODY), 'no thread wrote it']),
    isPartial &&
        paragraph(`Only the first ${grouped(threads.length)} elements are recorded.`, 'dim'),
    paragraph('Each cell is an element. Point at one, or use the arrow keys.', 'dim'),
  ];
}

function writersSection({trace, buffers = []}) {
  const bufferOf = written => buffers.find(buffer => buffer.name === written.array);
  const arrays = [...trace?.writers ?? []].sort((a, b) => !bufferOf(a) - !bufferOf(b));
  if (!arrays.length) return null;
  const body = html('div');
  const draw = written => replace(body, writersPicture(written, bufferOf(written), trace.launches));
  draw(arrays[0]);
  const choice = chooser('Array', arrays.map(arrayName), event => draw(arrays[event.target.value]));
  return section(
      'writers', 'Who wrote each element', html('div', {class: 'controls'}, choice), body);
}
