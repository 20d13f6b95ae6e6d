//! Faults in how an enemy is set up in its engine. They are plain in its project, so the reader notes them as it goes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mistake {
    EmptyMask,
    MaskWithoutPlayer,
    MaskWithoutWalls,
    MaskAsDistance,
    RayMeetsItself,
    /// The same, where no file says whether it has a collider.
    RayMayMeetItself,
    AnyBody,
    DegreesForRadians,
    RadiansForDegrees,
    DegreesForCosine,
    PlaceForDirection,
    DirectionForPlace,
    FreshHandle,
    WaitOnEveryFrame,
    BodyLeftBehind,
    /// The same, where the script moves the body by the agent's wishes and never tells it where that has got to.
    AgentDrifts,
    FrameRate,
    NeverSet,
    AvoidanceOff,
    LooseTimer,
    MirroredBody,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlacedMistake {
    pub mistake: Mistake,
    /// The field, node or method that it is about, as the project spells it.
    pub subject: String,
    /// "Zombie.cs line 12", or "the set-up of Zombie.cs" for what no line of it does.
    pub place: String,
}

impl Mistake {
    /// As JSON spells it, and a title.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::EmptyMask => ("empty_mask", "An empty mask"),
            Self::MaskWithoutPlayer => ("mask_without_player", "A mask without the player"),
            Self::MaskWithoutWalls => ("mask_without_walls", "A mask without the walls"),
            Self::MaskAsDistance => ("mask_as_distance", "A mask given as a distance"),
            Self::RayMeetsItself | Self::RayMayMeetItself => ("ray_meets_itself", "A ray that meets the enemy itself"),
            Self::AvoidanceOff => ("avoidance_off", "Waits for avoidance that is off"),
            Self::LooseTimer => ("loose_timer", "A timer that is in no scene"),
            Self::MirroredBody => ("mirrored_body", "A body that is mirrored by its scale"),
            Self::AnyBody => ("any_body", "Takes any body for the player"),
            Self::DegreesForRadians => ("degrees_for_radians", "Degrees given for radians"),
            Self::RadiansForDegrees => ("radians_for_degrees", "Radians given for degrees"),
            Self::DegreesForCosine => ("degrees_for_cosine", "Degrees compared with a dot product"),
            Self::PlaceForDirection => ("place_for_direction", "A world point given for a local one"),
            Self::DirectionForPlace => ("direction_for_place", "A local point given for a world one"),
            Self::FreshHandle => ("fresh_handle", "A coroutine that is never stopped"),
            Self::WaitOnEveryFrame => ("wait_on_every_frame", "A wait begun on every frame"),
            Self::BodyLeftBehind | Self::AgentDrifts => ("body_left_behind", "The agent leaves its body behind"),
            Self::FrameRate => ("frame_rate", "A speed that follows the frame rate"),
            Self::NeverSet => ("never_set", "A reference that is never set"),
        }
    }

    /// Whether it keeps a sense from ever finding the player, so that whatever waits on that is dead.
    pub fn blinds(self) -> bool {
        matches!(self, Self::EmptyMask | Self::MaskWithoutPlayer | Self::RayMeetsItself)
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn title(self) -> &'static str {
        self.words().1
    }
}
