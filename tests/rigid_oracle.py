"""Any scene of balls, boxes, polygons, walls and obstacles in pymunk, from its keys alone."""

import math

import pymunk


def corners_of(part):
    if "size" in part:
        x, y = part["size"][0] / 2, part["size"][1] / 2
        return [(x, -y), (x, y), (-x, y), (-x, -y)]
    if "sides" in part:
        turns = [math.tau * k / part["sides"] for k in range(part["sides"])]
        return [(part["radius"] * math.sin(t), part["radius"] * math.cos(t)) for t in turns]
    return part.get("corners")


class RigidOracle:
    """Every key that matters must be given. `damping` is the scene's, for all bodies alike."""

    def __init__(self, keys, damping=1.0, slop=None):
        self.space = pymunk.Space()
        self.space.gravity = keys["gravity"]
        self.rate = keys["rate"]
        self.space.damping = damping**self.rate
        if slop:
            self.space.collision_slop = slop
        self.bodies, self.shapes = {}, {}
        for group in ("walls", "obstacles", "balls", "boxes", "polygons"):
            for name, part in keys.get(group, {}).items():
                self.add(name, part, group in ("walls", "obstacles"), keys.get("skin", 0))

    def add(self, name, part, is_fixed, skin):
        corners = corners_of(part)
        if is_fixed:
            body = pymunk.Body(body_type=pymunk.Body.STATIC)
        elif corners:
            body = pymunk.Body(part["mass"], pymunk.moment_for_poly(part["mass"], corners))
        else:
            body = pymunk.Body(
                part["mass"], pymunk.moment_for_circle(part["mass"], 0, part["radius"])
            )
        body.position, body.angle = part["position"], math.radians(part.get("angle", 0))
        shape = (
            pymunk.Poly(body, corners, radius=skin)
            if corners
            else pymunk.Circle(body, part["radius"])
        )
        shape.friction, shape.elasticity = part["friction"], part["elasticity"]
        self.space.add(body, shape)
        self.shapes[name] = shape
        if not is_fixed:
            body.velocity = part.get("velocity", (0, 0))
            body.angular_velocity = math.radians(part.get("spin", 0))
            self.bodies[name] = body

    def paths(self, steps):
        found = {name: [(*body.position, body.angle)] for name, body in self.bodies.items()}
        for _ in range(steps):
            self.space.step(1 / self.rate)
            for name, body in self.bodies.items():
                found[name].append((*body.position, body.angle))
        return found
