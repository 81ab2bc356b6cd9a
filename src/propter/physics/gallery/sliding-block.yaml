description: A knocks B off its course. A block that might have slid away stays on it.
target: B
noise: {heading: 0.6, timing: 100}
balls:
  A: {position: [860, 470], velocity: [-215, -95]}
  B: {position: [800, 300], velocity: [-160, 0]}
doors:
  block:
    position: [150, 300]
    size: [36, 100]
    speed: 300
    slides: {to: [150, 500], at: 140, chance: 0.5, happened: false}
