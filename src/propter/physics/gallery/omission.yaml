description: A lies still, and B misses. A good shot would have sent it through.
target: B
balls:
  A:
    position: [750, 100]
    could: {angle: {first: 90, last: 265, by: 5}, aim: 0.02}
  B: {position: [750, 500], velocity: [-200, -100]}
