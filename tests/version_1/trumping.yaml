description: Trumping. Soldiers obey the higher rank, and both gave the same order.
effect: soldiers=advance
variables:
  major: {value: advance, range: [nothing, advance, retreat]}
  sergeant: {value: advance, range: [nothing, advance, retreat]}
  soldiers: {equation: sergeant if major == nothing else major, range: [nothing, advance, retreat]}
