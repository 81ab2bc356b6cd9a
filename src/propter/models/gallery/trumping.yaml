description: Trumping. Soldiers obey the higher rank, and both gave the same order.
effect: soldiers=advance
variables:
  major: {value: advance, range: [nothing, advance, retreat], label: the major's order}
  sergeant: {value: advance, range: [nothing, advance, retreat], label: the sergeant's order}
  soldiers:
    equation: sergeant if major == nothing else major
    range: [nothing, advance, retreat]
outcome: {verb: advance, patient: the soldiers, alternates: false}
