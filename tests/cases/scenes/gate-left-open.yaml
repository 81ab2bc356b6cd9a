target: B
balls:
  B: {position: [780,300], velocity: [-120,0]}
doors:
  gate: {position: [150,480], size: [20,180], label: the gate, slides: {to: [150,300], at: 20, chance: 0.9, happened: false}}
