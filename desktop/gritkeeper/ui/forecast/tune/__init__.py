"""The Tune page, which proposes changes to the enemies that give the fight a wanted length or chance to win."""
