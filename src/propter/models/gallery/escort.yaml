description: Double prevention. The escort stops the fighter that would have stopped the bomber.
effect: destroyed
variables:
  bomber: {value: 1, label: the bomber attacked the bridge}
  fighter: {value: 1, label: a fighter took off}
  escort: {value: 1, label: the escort shot the fighter down}
  intercepted: {equation: fighter and not escort, label: the fighter intercepted the bomber}
  destroyed: {equation: bomber and not intercepted, label: the bridge collapsed}
