// A game that uses all of the second release's Cocos classes. It has to pass `tsc`.

import { EventTarget, Node, SpriteFrame, Vec2, Vec3 } from "cc";
import { SpriteAtlasRenderer } from "../../../runtime/cocos/scripts/animation/SpriteAtlasRenderer";
import type { PlayOptions } from "../../../runtime/cocos/scripts/animation/SpriteAtlasRenderer";
import { VfxAtlas } from "../../../runtime/cocos/scripts/animation/VfxAtlas";
import type { Lighting } from "../../../runtime/cocos/scripts/animation/VfxAtlas";
import { SkillVfxPlayer } from "../../../runtime/cocos/scripts/combat/SkillVfxPlayer";
import type { EventBus, Placement, SkillCast } from "../../../runtime/cocos/scripts/combat/SkillVfxPlayer";

export async function load(): Promise<[string, readonly string[], SpriteFrame | null]> {
  const atlas: VfxAtlas = await VfxAtlas.load("heroes");
  const lighting: Lighting = {
    lightDirection: [0, 0, 1],
    light: [1, 1, 1],
    ambient: [0, 0, 0],
    specular: 0.5,
    shininess: 8,
    rim: [0, 0, 1],
    rimPower: 2,
  };
  atlas.setLighting(lighting);
  atlas.setLighting({});
  atlas.blendFrames = !atlas.blendFrames;
  atlas.destroy();
  return [atlas.name, atlas.clipNames, atlas.getSpriteFrame("icon")];
}

export function animate(node: Node, atlas: VfxAtlas): [boolean[], string | null, number] {
  const renderer = node.addComponent(SpriteAtlasRenderer);
  const onEvent = (name: string): void => void renderer.bone(name, { x: 0, y: 0, z: 0 });
  const options: PlayOptions = { loop: true, restart: false, onEvent, onComplete: () => undefined };
  renderer.atlas = atlas;
  renderer.speed *= 2;
  renderer.face(new Vec2(1, 0));
  renderer.face({ x: 0, y: 1 });
  renderer.stop();
  const answers = [
    renderer.play("sparks"),
    renderer.play("sparks", options),
    renderer.playAction("knight", "walk"),
    renderer.playAction("knight", "walk", options),
    renderer.bone("tip", new Vec3()),
    renderer.playing,
  ];
  return [answers, renderer.clip, renderer.frame];
}

export function fight(node: Node, atlas: VfxAtlas): void {
  const player = node.addComponent(SkillVfxPlayer);
  const bus: EventBus = new EventTarget();
  const offset = { x: 0, y: 85 };
  const placement: Placement = {
    scale: 2,
    flipX: true,
    flipY: true,
    angle: 90,
    offset,
    order: -1,
    parent: node,
  };
  const cast: SkillCast = {
    skillId: 1,
    targetPos: new Vec3(),
    isCrit: true,
    placement,
    ctx: { caster: node },
  };
  player.caster = node;
  player.poolSize *= 2;
  player.critScale *= 2;
  player.bind(atlas);
  player.bind(atlas, bus);
  player.onSkillCasted(cast);
  player.onSkillCasted({ skillId: "1", targetPos: offset, placement: null });
  player.attachSigil(2, node);
  player.attachSigil("2", node, placement);
  player.detachSigil(2);
  player.detachSigil("2", node);
}
