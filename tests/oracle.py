"""Lab trials in pymunk, built from the published measurements and from nothing in propter."""

import math
import random

import pymunk

DT = 1 / 50
SIDES = [(400, 590, 800, 20), (400, 10, 800, 20)]
PLAIN = [(10, 500, 20, 200), (10, 100, 20, 200)]
AROUND_BUTTONS = [
    (10, 540.8425, 20, 78.334),
    (10, 432.5075, 20, 78.335),
    (10, 167.5025, 20, 78.335),
    (10, 59.1675, 20, 78.335),
    (-10, 486.675, 20, 30),
    (-10, 113.335, 20, 30),
]
WALL, MOVABLE, BUTTON, BUTTON_STOP, DOOR, LATCH, ENTRANCE = range(7)


def slow_down(body, gravity, damping, dt):
    pymunk.Body.update_velocity(body, gravity, 0.96, dt)


class Oracle:
    def __init__(self, trial, without=(), log=True):
        self.space, self.bodies, self.names = pymunk.Space(), {}, {}
        self.step, self.collisions = 0, []
        self.steps = 501 if "gate" in trial else 301
        for x, y, width, height in SIDES + (AROUND_BUTTONS if "gate" in trial else PLAIN):
            self.rectangle(pymunk.Body(body_type=pymunk.Body.STATIC), (x, y), (width, height))
        for ball in trial["balls"]:
            if ball["name"] not in without:
                body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, 30))
                body.position = ball["position"]
                body.velocity = [200 * speed for speed in ball["velocity"]]
                self.movable(ball["name"], self.add(pymunk.Circle(body, 30)))
        for box in trial.get("boxes", ()):
            if box["name"] not in without:
                body = pymunk.Body(1, pymunk.moment_for_box(1, (70, 70)))
                body.velocity_func = slow_down
                shape = self.rectangle(body, box["position"], (70, 70), box.get("angle", 0))
                self.movable(box["name"], shape)
        self.target = self.bodies.get("E", self.bodies.get("B"))
        if "gate" in trial:
            self.add_door(trial["gate"]["start_pos"])
        if "objects" in trial:
            self.add_props({prop["name"]: prop for prop in trial["objects"]})
        if log:
            self.space.on_collision(MOVABLE, MOVABLE, begin=self.log)

    def add(self, shape):
        shape.elasticity = 1
        self.space.add(shape.body, shape)
        return shape

    def rectangle(self, body, position, size, degrees=0):
        body.position, body.angle = position, math.radians(degrees)
        return self.add(pymunk.Poly.create_box(body, size))

    def movable(self, name, shape):
        shape.collision_type = MOVABLE
        self.bodies[name], self.names[shape] = shape.body, name

    def log(self, arbiter, space, data):
        self.collisions.append((self.step, *sorted(self.names[shape] for shape in arbiter.shapes)))

    def add_props(self, props):
        def fixed(prop):
            body = pymunk.Body(body_type=pymunk.Body.STATIC)
            return self.rectangle(body, prop["position"], (35, 100), prop["rotation"])

        def jump(arbiter, space, data):
            if arbiter.shapes[0].body is self.target:
                self.target.position = props["teleport_exit"]["position"]

        if props["brick"]["position"] != [-99, -99]:
            fixed(props["brick"])
        if props["teleport_entrance"]["status"] == "on":
            entrance = fixed(props["teleport_entrance"])
            entrance.sensor, entrance.collision_type = True, ENTRANCE
            self.space.on_collision(MOVABLE, ENTRANCE, begin=jump)

    def add_door(self, start):
        def slider(kind, position, size):
            shape = self.rectangle(pymunk.Body(body_type=pymunk.Body.KINEMATIC), position, size)
            shape.collision_type = kind
            return shape.body

        def sensor(kind, position):
            shape = self.rectangle(pymunk.Body(body_type=pymunk.Body.STATIC), position, (20, 20))
            shape.sensor, shape.collision_type = True, kind

        y = {"middle": 300, "top": 486.67, "bottom": 113.33}[start]
        self.door, self.buttons = slider(DOOR, (30, y), (19.9, 186.67)), []
        for side, y in (("top", 486.675), ("bottom", 113.326)):
            self.buttons.append(slider(BUTTON, (10 if side == start else 20, y), (20, 29.9)))
            sensor(BUTTON_STOP, (40, y))
        sensor(LATCH, (30, 402))
        sensor(LATCH, (30, 197))
        self.space.on_collision(MOVABLE, BUTTON, begin=self.press)
        self.space.on_collision(DOOR, LATCH, begin=self.latch)
        for pair in ((DOOR, WALL), (BUTTON, WALL), (BUTTON, BUTTON_STOP)):
            self.space.on_collision(*pair, begin=self.halt)

    def press(self, arbiter, space, data):
        button = arbiter.shapes[1].body
        button.velocity = (-20 if button.position.x > 10 else 0, 0)
        self.door.velocity = (0, 60 if button.position.y > 300 else -60)

    def halt(self, arbiter, space, data):
        arbiter.shapes[0].body.velocity = (0, 0)

    def latch(self, arbiter, space, data):
        self.door.velocity = (0, 0)
        for button in self.buttons if self.step else ():
            button.velocity = (20 if button.position.x < 20 else 0, 0)

    def run(self, noisy_after=None, noise=0.0, gauss=random.gauss, stop_at_exit=False):
        """Whether the target went through."""
        noisy = [(self.bodies[name], after) for name, after in (noisy_after or {}).items()]
        sd, advance, target = math.radians(noise), self.space.step, self.target
        for step in range(self.steps):
            self.step = step
            for body, after in noisy:
                if step > after:
                    body.velocity = body.velocity.rotated(gauss(0, sd))
            advance(DT)
            if stop_at_exit and step % 10 == 0 and target.position.x < -30:
                break
        return target.position.x < -30
