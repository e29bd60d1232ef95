// What the time model estimates: each resource's load, the roofline and the timeline.

const LIMITERS = {
  'dram': 'DRAM throughput',
  'l2': 'L2 cache throughput',
  'l1': 'L1 cache throughput',
  'shared': 'shared memory throughput',
  'fp32': 'the FP32 pipeline',
  'fp64': 'the FP64 pipeline',
  'sfu': 'the special function units',
  'tensor': 'the tensor cores',
  'issue': 'instruction issue',
  'atomics': 'global atomics',
  'block-launch': 'the block launch rate',
  'latency': 'latency',
};
const MAX_ESTIMATED_KERNELS = 8;

function formatDuration(seconds) {
  const [scale, unit] = seconds >= 1 ? [1, 's'] : seconds >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${rounded(seconds * scale)} ${unit}`;
}

function formatPercent(fraction) {
  return `${Math.round(100 * fraction)}%`;
}

function drawLoads({loads, limiter}) {
  const drawBar = ({resource, load}, i) =>
      [label(205, i * 22 + 14, LIMITERS[resource].replace('the ', ''), 'end'),
       svg('line', {x1: 215, y1: i * 22 + 10, x2: 635, y2: i * 22 + 10, class: 'rule'}),
       svg('rect', {
         x: 215,
         y: i * 22 + 2,
         width: 420 * load,
         height: 16,
         class: `solid ${resource === limiter ? 'warn' : 'idle'}`
       }),
       label(645, i * 22 + 14, formatPercent(load), 'start'),
  ];
  return drawing(700, loads.length * 22, 'The load of each resource', loads.map(drawBar));
}

function drawEstimatedRoofline(kernel, program) {
  if (!kernel.flops || !kernel.arithmetic_intensity) return null;
  const getLoad = name => kernel.loads.find(({resource}) => resource === name).load;
  const peak = getLoad('tensor') > 0    ? program.peak_tensor_flops :
      getLoad('fp64') > getLoad('fp32') ? program.peak_fp64_flops :
                                          program.peak_flops;
  return rooflineDrawing(
      program.peak_bytes / 1e9, peak / 1e9, kernel.arithmetic_intensity,
      kernel.flops / kernel.seconds / 1e9);
}

function describeKernelEstimate(kernel, program) {
  if (kernel.reason) return paragraph(`\`${kernel.kernel}\` has no estimate: ${kernel.reason}.`);
  const lines = kernel.lines.map(
      ({share, line, source}) =>
          `${formatPercent(share).padStart(4)} of warp cycles, line ${line}: ${source.trim()}`);
  return [
    html(
        'h3', {},
        `${kernel.kernel}: about ${formatDuration(kernel.seconds)}, ` +
            `limited by ${LIMITERS[kernel.limiter]}`),
    paragraph(
        `${counted(kernel.launches, 'launch', 'launches')}. ` +
        `Theoretical occupancy is ${formatPercent(kernel.occupancy)}, limited by ` +
        `${kernel.occupancy_limiter}. Each thread has ${kernel.registers_per_thread} registers, ` +
        `with ${kernel.spill_bytes} bytes of spills. The bars show each resource's throughput ` +
        `as a share of its peak.`),
    drawLoads(kernel),
    drawEstimatedRoofline(kernel, program),
    lines.length > 0 && html('pre', {}, lines.join('\n')),
    kernel.advice.map(advice => paragraph(advice)),
  ];
}

function drawEstimatedTimeline({timeline, seconds}) {
  if (timeline.length < 2) return null;
  const streams = [...new Set(timeline.map(({stream}) => stream))].sort((a, b) => a - b);
  const drawInterval = interval => svg(
      'rect', {
        x: 80 + 610 * interval.start / seconds,
        y: streams.indexOf(interval.stream) * 20 + 2,
        width: Math.max(610 * interval.seconds / seconds - 0.5, 0.5),
        height: 16,
        class: `solid ${interval.kernel ? 'plain' : 'idle'}`
      },
      svg('title', {}, `${interval.kernel ?? interval.kind}: ${formatDuration(interval.seconds)}`));
  return [
    html('h3', {}, `Timeline: about ${formatDuration(seconds)}`),
    paragraph('Kernels are coloured, and copies are grey.'),
    drawing(
        700, streams.length * 20, 'The estimated timeline',
        streams.map((stream, i) => label(72, i * 20 + 14, `stream ${stream}`, 'end')),
        timeline.map(drawInterval)),
  ];
}

function describeProgramEstimate(program) {
  const getTotal = kernel => (kernel.seconds ?? 0) * kernel.launches;
  const longest = [...program.kernels].sort((a, b) => getTotal(b) - getTotal(a));
  return [
    paragraph(
        `These figures come from a model of the ${program.model}, and are not measured.` +
            (program.validated ? '' : ' This GPU\'s profile is not validated.'),
        'dim'),
    longest.slice(0, MAX_ESTIMATED_KERNELS).map(kernel => describeKernelEstimate(kernel, program)),
    !program.reason && drawEstimatedTimeline(program),
  ];
}

function programEstimateSection({estimate}) {
  return estimate && section('estimate', 'Estimated time', describeProgramEstimate(estimate));
}

function taskEstimateSection({speed}) {
  const estimate = speed?.estimate;
  if (!estimate) return null;
  if (estimate.reason)
    return section('estimate', 'Estimated time', paragraph(`No estimate: ${estimate.reason}.`));
  if (speed.status === 'measured')
    return section(
        'estimate', 'What limits the speed',
        paragraph('The measured time above decides the points. The model below shows its causes.'),
        describeProgramEstimate(estimate.program));
  const standing = estimate.share > 0 ?
      ` That is about ${formatPercent(estimate.share)} of the baseline's speed; the floor is ` +
          `${formatPercent(estimate.floor)} and the target ${formatPercent(estimate.target)}.` :
      '';
  return section(
      'estimate', 'Estimated time',
      paragraph(
          `With ${estimate.case}, your code would take about ${formatDuration(estimate.seconds)}.` +
          `${standing} An estimate earns no points.`),
      describeProgramEstimate(estimate.program));
}
