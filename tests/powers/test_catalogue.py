import pytest

from powers.catalogue import DATA, built_in

# Sheets and ledgers store powers by name, so renaming one takes a migration.
CORE = """
    Absorb/Dissipate Energy; Accelerate Another's Healing; Accelerate Healing; Affect Mind; Alert Sense;
    Battle Meditation; Beast Languages; Blind Sense; Combat Sense; Concentration; Contort Escape;
    Control Another's Disease; Control Another's Pain; Control Breathing; Control Disease; Control Mind;
    Control Pain; Create Force Storms; Danger Sense; Detoxify Poison; Detoxify Poison in Another;
    Dim Another's Senses; Direction Sense; Doppelganger; Drain Life Essence; Emptiness; Enhance Attribute;
    Enhanced Coordination; Farseeing; Feed on the Dark Side; Force Harmony; Force Lightning; Force of Will;
    Hibernation Trance; Hyperspace Tracking; Inflict Pain; Injure/Kill; Instinctive Astrogation;
    Instinctive Astrogation Control; Lesser Force Shield; Life Bond; Life Detection; Life Sense; Life Web;
    Lightsaber Combat; Magnify Senses; Place Another in Hibernation Trance; Postcognition; Predict Natural Disaster;
    Projected Fighting; Projective Telepathy; Rage; Receptive Telepathy; Reduce Injury; Remain Conscious;
    Remove Another's Fatigue; Remove Fatigue; Resist Stun; Return Another to Consciousness; Sense Disturbance;
    Sense Force; Sense Force Potential; Sense Path; Sense Spirit; Shift Sense; Short Term Memory Enhancement;
    Telekinesis; Telekinetic Kill; Time Sense; Transfer Force; Transfer Life; Translation; Truth Sense;
    Weather Sense
"""
REUP = """
    Burst of Speed; Force Jump; Force Push; Greater Force Shield; Kinetic Combat; Lifemerge; Merge Senses;
    Redirect Energy; Up the Walls
"""


def names(text):
    return {name.strip() for name in text.split(";")}


def having(mark):
    return {power.name: getattr(power, mark) for power in built_in().values() if getattr(power, mark)}


def test_the_83_powers_keep_their_names():
    assert set(built_in()) == names(CORE) | names(REUP)
    assert len(built_in()) == 83


def test_a_campaign_can_leave_out_the_nine_from_reup():
    assert set(built_in(reup=False)) == names(CORE)


def test_each_file_is_named_for_its_power():
    files = {(file.parent.name, file.stem) for file in DATA.glob("*/*") if file.parent.name not in ("tables", "stock")}
    assert files == {(power.source, power.slug) for power in built_in().values()}


def test_the_core_powers_have_160_prerequisites():
    assert sum(len(power.requires) for power in built_in(reup=False).values()) == 160


def test_every_chain_can_be_learned_in_the_order_given():
    catalogue = built_in()
    for name in catalogue:
        chain = (*catalogue.prerequisites(name), name)
        for place, step in enumerate(chain):
            assert set(catalogue[step].requires) <= set(chain[:place])


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Doppleganger", "Doppelganger"),
        ("Contort/Escape", "Contort Escape"),
        ("Short-Term Memory Enhancement", "Short Term Memory Enhancement"),
        ("Detoxify Another’s Poison", "Detoxify Poison in Another"),
        ("feed on dark side", "Feed on the Dark Side"),
        ("Dim Other's Senses", "Dim Another's Senses"),
        ("Force Lightening", "Force Lightning"),
        ("Projected Telepathy", "Projective Telepathy"),
        ("Beast Language", "Beast Languages"),
        ("Remain Concious", "Remain Conscious"),
        ("Return Another to Conciousness", "Return Another to Consciousness"),
        ("Tranfer Force", "Transfer Force"),
        ("Thruth Sense", "Truth Sense"),
        ("Enhenced Coordination", "Enhanced Coordination"),
        ("Instinctive astrogation (sense)", "Instinctive Astrogation"),
    ],
)
def test_a_power_is_found_by_the_other_names_in_print(typed, name):
    assert built_in().find(typed).name == name


def test_the_rare_marks_are_on_the_right_powers():
    assert set(having("per_species")) == {"Life Web"}
    assert set(having("always_up")) == {"Sense Disturbance"}
    assert having("force_points") == {"Reduce Injury": 1, "Transfer Force": 1}
    limited = {name: users for name, users in having("usable_by").items() if users != "anyone"}
    assert limited == {"Emptiness": "not the fallen", "Rage": "fallen only"}


def test_an_unwilling_host_costs_four_dark_side_points_in_all():
    power = built_in()["Transfer Life"]
    assert (power.dark_side_points, [risk.points for risk in power.dark_side_risks]) == (2, [2])
