// Prints what the keys with codes 0 to 50 type in the current layout.
ObjC.import('AppKit');

function layer(modifiers) {
  const keyDown = 10, characters = [];
  for (let code = 0; code <= 50; code++) {
    const event = $.NSEvent.keyEventWithTypeLocationModifierFlagsTimestampWindowNumberContextCharactersCharactersIgnoringModifiersIsARepeatKeyCode(
      keyDown, $.NSMakePoint(0, 0), 0, 0, 0, $(), '', '', false, code);
    characters.push(ObjC.unwrap(event.charactersByApplyingModifiers(modifiers)) || '');
  }
  return characters;
}

JSON.stringify({plain: layer(0), shift: layer(1 << 17), command: layer(1 << 20)});
