description: A chain. Each domino topples the next.
effect: last
variables:
  push: {value: 1, label: Ann pushed the first domino}
  middle: {equation: push, label: the middle domino fell}
  last: {equation: middle, label: the last domino fell}
