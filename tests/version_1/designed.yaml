- version: 1
  arena: door-top
  name: design-1
  description: preemption
  target: B
  balls:
    A:
      position: [1192.6, 234.5]
      velocity: [-232.0, 13.0]
    B:
      position: [166.5, 299.3]
    D:
      position: [1636.7, 54.4]
      velocity: [-276.0, 50.0]
- version: 1
  arena: door-top
  name: design-2
  description: preemption
  target: B
  balls:
    A:
      position: [702.4, 229.8]
      velocity: [-199.0, 23.0]
    B:
      position: [217.2, 295.0]
    D:
      position: [1066.9, 431.3]
      velocity: [-298.0, -47.0]
