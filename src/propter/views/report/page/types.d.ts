// The data that `views/report` writes into the page. A null number is undecided.

type Point = [number, number];
/** Frame, x, y and degrees. A fifth number marks the end of a jump. */
type Pose = number[];

interface Summary {
  title: string;
  scene: string;
  sentence: string;
  happened: boolean;
  word: string;
  isTie: boolean;
  whether: number | null;
  named: string | null;
}

interface Entry {
  notes: string[];
  sampling: string;
  /** Names and meanings, in the order of each cause's numbers. */
  words: [string, string][];
  aspects: [string, string][];
  causes: Cause[];
  moreCauses: number;
  stage?: Stage;
  graph?: Graph;
}

interface Cause {
  name: string;
  title: string;
  value: string | null;
  rank: number | null;
  matters: boolean;
  sentence: string;
  reasons: string[];
  whyRank: string[];
  whyWord: string[];
  word: string | null;
  tiedWords: string[];
  chances: (number | null)[];
  truths: (number | null)[];
  aspects: (number | null)[];
  pertinence: number | null;
  tipping: Tipping | null;
}

/** Places run from 0 to 1. A mark has a name, a value and a place. */
interface Tipping {
  caption: string;
  range: Point;
  marks: [string, string, number][];
}

interface Sprite {
  name: string;
  kind: string;
  is_disc: boolean;
  x: number;
  y: number;
  angle: number;
  half_width: number;
  half_height: number;
  corners: Point[];
  fill: string;
  ink: string;
  text: string;
  size: number;
}

interface Take {
  caption: string;
  paths: [string, Pose[]][];
  end: number;
  fan: string[];
  gone: string | null;
}

interface Stage {
  bounds: [number, number, number, number];
  rate: number;
  target: string;
  first: number;
  sprites: Sprite[];
  /** Kind, colour and words. */
  legend: [string, string, string][];
  /** Names, and what each is called. */
  obstacles: [string, string][];
  events: [number, string][];
  actual: Take;
  others: (Take & { candidate: string; change: string })[];
  /** One for each cause. */
  views: { opening: number; without: string[] }[];
}

interface GraphNode {
  id: number;
  name: string;
  title: string;
  lines: string[];
  value: string;
  isAbsent: boolean;
  isEffect: boolean;
  rank: number | null;
  at: Point;
  size: Point;
}

interface OtherWorld {
  name: string;
  kind: "alone" | "witness" | "no_rival";
  caption: string;
  /** A node, its text, and whether it is absent, has changed and was set. */
  states: [number, string, boolean, boolean, boolean][];
}

interface GraphView {
  route: number[];
  blocked: number | null;
  note: string;
  worlds: OtherWorld[];
}

interface Graph {
  caption: string;
  size: Point;
  nodes: GraphNode[];
  edges: { link: Point; curve: string; opposes: boolean }[];
  hidden: number;
  /** One for each cause. */
  views: GraphView[];
}

/** What follows the # in the address. */
type Address = Partial<
  Record<"scene" | "candidate" | "world" | "step" | "find" | "word" | "outcome" | "sort", string>
>;
