description: A majority with one vote to spare.
effect: passed
variables:
  ann: {value: 1, label: Ann voted for the motion}
  bo: {value: 1, label: Bo voted for the motion}
  cy: {value: 1, label: Cy voted for the motion}
  di: {value: 1, label: Di voted for the motion}
  ed: {value: 0, label: Ed voted for the motion}
  passed: {equation: ann + bo + cy + di + ed >= 3, label: the motion passed}
