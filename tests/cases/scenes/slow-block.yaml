target: B
balls:
  B: {position: [200,300], velocity: [-3,0]}
obstacles:
  post: {position: [100,300], radius: 20, label: the post}
