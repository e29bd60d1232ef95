// Speedup bars and the roofline, for times that were measured on a GPU.

const YARDSTICKS = {
  copy: 'A device copy of the same bytes',
  fma: 'Bare multiply-adds',
  sgemm: 'cuBLAS',
  hgemm: 'cuBLAS',
  transfer: 'The copies alone',
};

function speedBars(speed) {
  const bars = [
    ['The CPU reference', 1, 'idle'],
    ['Yours, with its copies', speed.speedup_with_copies, 'plain'],
    ['Yours', speed.speedup, speed.share >= speed.target ? 'good' : 'warn'],
    ['Full points', speed.target_speedup, 'idle'],
    [YARDSTICKS[speed.yardstick], speed.cpu_seconds / speed.yardstick_seconds, 'idle'],
  ];
  const scale = 540 / Math.max(...bars.map(([, speedup]) => speedup));
  const shape = ([name, speedup, tone], i) =>
      [label(225, i * 28 + 17, name, 'end'),
       svg('rect', {
         x: 235,
         y: i * 28 + 2,
         width: Math.max(1, speedup * scale),
         height: 22,
         class: `solid ${tone}`
       }),
       label(241 + speedup * scale, i * 28 + 17, `${rounded(speedup)}×`, 'start'),
  ];
  return drawing(860, bars.length * 28, 'Speedups over the CPU', bars.map(shape));
}

// The timed case states its flops or its bytes. The simulated case gives the ratio of the two.
function workOf(speed, view) {
  const bytes = speed.bytes || speed.buffer_bytes;
  if (speed.flops) return {bytes, flops: speed.flops};
  const simulated = costOf(view.lines, COST_COLUMNS.find(([title]) => title === 'flops')[1]);
  const data = total(view.buffers ?? [], each => each.width * each.rows * each.element_bytes);
  return {bytes, flops: data && simulated / data * speed.buffer_bytes, estimated: true};
}

function logAxis(low, high, from, to) {
  const first = Math.floor(Math.log10(low)), last = Math.ceil(Math.log10(high));
  const at = value => from + (Math.log10(value) - first) / (last - first) * (to - from);
  return {at, ticks: range(last - first + 1).map(i => 10 ** (first + i))};
}

function rooflineDrawing(bandwidth, peak, intensity, rate) {
  const ridge = peak / bandwidth, left = Math.min(intensity, ridge) / 8;
  const x = logAxis(left, Math.max(intensity, ridge) * 4, 80, 680);
  const y = logAxis(Math.min(rate, x.ticks[0] * bandwidth), Math.max(peak, rate) * 1.5, 270, 10);
  const line = (x1, y1, x2, y2) => svg('line', {x1, y1, x2, y2, class: 'rule'});
  const points =
      `80,${y.at(x.ticks[0] * bandwidth)} ${x.at(ridge)},${y.at(peak)} 680,${y.at(peak)}`;
  const middle = x.ticks[0] * 1.5;
  return drawing(
      700, 312, 'Roofline',
      x.ticks.map(t => [line(x.at(t), 10, x.at(t), 270), label(x.at(t), 286, rounded(t), 'dim')]),
      y.ticks.map(
          t => [line(80, y.at(t), 680, y.at(t)), label(74, y.at(t) + 4, rounded(t), 'dim end')]),
      label(380, 306, 'Operations for each byte of data'),
      svg('text', {transform: 'translate(12, 140) rotate(-90)'}, 'GFLOP/s'),
      svg('polyline', {points, class: 'wire thick idle'}),
      label(
          x.at(middle) + 14, y.at(middle * bandwidth) + 14, `memory: ${rounded(bandwidth)} GB/s`,
          'start'),
      label(676, y.at(peak) - 8, `arithmetic: ${rounded(peak)} GFLOP/s`, 'end'),
      svg('circle', {cx: x.at(intensity), cy: y.at(rate), r: 7, class: 'solid plain'}),
      label(x.at(intensity) + 12, y.at(rate) + 16, `yours: ${rounded(rate)}`, 'start'));
}

function roofline(speed, view, roofs) {
  if (!roofs || ['transfer', 'graph'].includes(speed.yardstick)) return null;
  const {bytes, flops, estimated} = workOf(speed, view), bandwidth = roofs.bytes_a_second / 1e9;
  if (!flops) {
    return paragraph(
        `This task does no floating-point work, so only memory limits it. It moves ` +
        `${rounded(bytes / speed.gpu_seconds / 1e9)} GB/s, and this GPU copies ${
            rounded(bandwidth)}.`);
  }
  // Tensor cores go beyond plain multiply-adds, and then cuBLAS shows where the roof is.
  const library = speed.yardstick === 'hgemm' ? flops / speed.yardstick_seconds : 0;
  const peak = Math.max(roofs.flops_a_second, library) / 1e9;
  const intensity = flops / bytes, rate = flops / speed.gpu_seconds / 1e9;
  const share = Math.round(100 * rate / Math.min(peak, intensity * bandwidth));
  const limit = intensity * bandwidth < peak ? 'memory' : 'arithmetic';
  return [
    html('h3', {}, 'Roofline'),
    paragraph(
        `The line is what this GPU can do. This task is limited by ${limit}, and your code ` +
        `reaches ${share}% of that limit.`),
    rooflineDrawing(bandwidth, peak, intensity, rate),
    estimated && paragraph('The operations are scaled up from the simulator\'s count.', 'dim'),
  ];
}

function speedSection({speed}, view, {roofs, gpu}) {
  if (speed?.status !== 'measured') return null;
  const summary = `On ${gpu}, with ${speed.case}, your code takes ` +
      `${rounded(speed.gpu_seconds * 1e3)} ms and the CPU ${rounded(speed.cpu_seconds * 1e3)} ms.`;
  return section(
      'speed', 'Speed', paragraph(summary), speedBars(speed), roofline(speed, view, roofs));
}
