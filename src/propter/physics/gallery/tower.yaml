description: The white brick leans out over the table's edge, on top of the black one.
arena: table
target: white
boxes:
  black: {position: [520, 138], label: the black brick, colour: black}
  white: {position: [553, 178], label: the white one, colour: white}
  red: {position: [330, 138], label: the red brick, colour: red}
