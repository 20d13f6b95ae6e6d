// From Chaselab. Writes the open scene as a stage, in the scene's own coordinates, so that logged traces line up.
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using UnityEditor;
using UnityEngine;
using UnityEngine.AI;

public static class ChaselabStageExporter
{
    const float SmallestCell = 0.5f;
    const int MostCells = 1020;
    // Sight is tested this far above the ground.
    const float EyeHeight = 0.5f;

    [MenuItem("Tools/Chaselab/Export Scene as Stage")]
    public static void Export()
    {
        GameObject player = GameObject.FindWithTag("Player");
        Vector3[] ground = NavMesh.CalculateTriangulation().vertices;
        if (player == null || ground.Length == 0)
        {
            EditorUtility.DisplayDialog("Chaselab", player == null ? "Tag the player \"Player\" first." : "Bake a NavMesh first.", "OK");
            return;
        }
        string path = EditorUtility.SaveFilePanel("Export scene as stage", "", "stage", "ron");
        if (path != "") File.WriteAllText(path, Stage(Path.GetFileNameWithoutExtension(path), player.transform, ground));
    }

    static NavMeshAgent[] AllAgents()
    {
#if UNITY_6000_4_OR_NEWER
        return Object.FindObjectsByType<NavMeshAgent>();
#else
        return Object.FindObjectsByType<NavMeshAgent>(FindObjectsSortMode.None);
#endif
    }

    static string Stage(string name, Transform player, Vector3[] ground)
    {
        NavMeshAgent[] chasers = AllAgents()
            .Where(agent => !agent.transform.IsChildOf(player)).OrderBy(agent => agent.name, System.StringComparer.Ordinal).ToArray();
        List<Vector3> points = ground.Concat(chasers.Select(agent => agent.transform.position)).Concat(chasers.SelectMany(Route)).ToList();
        points.Add(player.position);

        // The NavMesh stops one radius short of each wall, and Chaselab keeps that radius itself.
        float radius = NavMesh.GetSettingsByIndex(0).agentRadius;
        float left = points.Min(point => point.x) - radius, right = points.Max(point => point.x) + radius;
        float bottom = points.Min(point => point.z) - radius, top = points.Max(point => point.z) + radius;
        float cell = SmallestCell * Mathf.Ceil(Mathf.Max(right - left, top - bottom) / MostCells / SmallestCell);
        left = (Mathf.Floor(left / cell) - 1f) * cell;
        top = (Mathf.Ceil(top / cell) + 1f) * cell;
        int columns = (int)Mathf.Ceil((right - left) / cell) + 1, rows = (int)Mathf.Ceil((top - bottom) / cell) + 1;

        NavMeshHit under;
        float height = NavMesh.SamplePosition(player.position, out under, 5f, NavMesh.AllAreas) ? under.position.y : ground[0].y;
        StringBuilder text = new StringBuilder("Stage(\n    format: 3,\n    name: " + Quoted(name) + ",\n");
        text.Append("    cell_size: " + Number(cell) + ",\n    origin: (" + Number(left) + ", " + Number(top) + "),\n");
        text.Append("    clearance: " + Number(Mathf.Max(radius, 0.05f)) + ",\n    map: [\n");
        for (int row = 0; row < rows; row++)
        {
            text.Append("        \"");
            for (int column = 0; column < columns; column++)
            {
                text.Append(Letter(new Vector3(left + (column + 0.5f) * cell, height, top - (row + 0.5f) * cell), cell, radius, player));
            }
            text.Append("\",\n");
        }
        text.Append("    ],\n    player: (at: " + Point(player.position) + ", heading: " + Number(player.eulerAngles.y) + "),\n    chasers: [\n");
        List<string> names = new List<string>();
        foreach (NavMeshAgent chaser in chasers)
        {
            string wanted = chaser.name.Trim(), unique = wanted;
            for (int count = 2; names.Contains(unique) || unique == "" || unique.ToLowerInvariant() == "player" || unique == "round"; count++) unique = wanted + "_" + count;
            names.Add(unique);
            text.Append("        (name: " + Quoted(unique) + ", " + Rules(chaser) + ", at: " + Point(chaser.transform.position));
            text.Append(", heading: " + Number(chaser.transform.eulerAngles.y) + ", route: [" + string.Join(", ", Route(chaser).Select(Point).ToArray()) + "]),\n");
        }
        return text.Append("    ],\n)\n").ToString();
    }

    static char Letter(Vector3 centre, float cell, float radius, Transform player)
    {
        NavMeshHit near;
        bool walkable = NavMesh.SamplePosition(centre, out near, radius + 2f, NavMesh.AllAreas)
            && new Vector3(near.position.x - centre.x, 0f, near.position.z - centre.z).magnitude <= radius;
        Vector3 eye = new Vector3(centre.x, (walkable ? near.position.y : centre.y) + EyeHeight, centre.z);
        // Nearly the whole cell where nobody walks, to catch thin walls, and only its middle where someone does.
        float half = cell * (walkable ? 0.05f : 0.45f);
        bool opaque = Physics.OverlapBox(eye, new Vector3(half, 0.05f, half), Quaternion.identity, Physics.DefaultRaycastLayers, QueryTriggerInteraction.Ignore)
            .Any(collider => !collider.transform.IsChildOf(player) && collider.GetComponentInParent<NavMeshAgent>() == null);
        return walkable ? (opaque ? '~' : '.') : (opaque ? '#' : '=');
    }

    // Class by class, since a type does not list what its base classes keep private.
    static IEnumerable<FieldInfo> Fields(MonoBehaviour script)
    {
        for (System.Type type = script.GetType(); type != typeof(MonoBehaviour); type = type.BaseType)
        {
            foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly)) yield return field;
        }
    }

    // The first list of transforms on any of the chaser's scripts.
    static IEnumerable<Vector3> Route(NavMeshAgent chaser)
    {
        IList<Transform> route = chaser.GetComponents<MonoBehaviour>().Where(script => script != null)
            .SelectMany(script => Fields(script).Where(field => field.Name != "zones").Select(field => field.GetValue(script))).OfType<IList<Transform>>().FirstOrDefault(list => list.Count > 0);
        return (route ?? new Transform[0]).Where(point => point != null).Select(point => point.position);
    }

    // Chaselab reads the chaser's own script, and takes these values by the script's names and the agent's.
    static string Rules(NavMeshAgent chaser)
    {
        MonoBehaviour script = chaser.GetComponents<MonoBehaviour>().Where(own => own != null && !own.GetType().Name.StartsWith("Chaselab"))
            .OrderBy(own => Fields(own).Any(field => field.FieldType == typeof(NavMeshAgent)) ? 0 : 1).FirstOrDefault();
        var values = new Dictionary<string, float>
        {
            { "agent.speed", chaser.speed }, { "agent.acceleration", chaser.acceleration },
            { "agent.angularSpeed", chaser.angularSpeed }, { "agent.stoppingDistance", chaser.stoppingDistance },
        };
        foreach (FieldInfo field in script == null ? new FieldInfo[0] : Fields(script))
        {
            bool isShown = field.IsPublic || field.IsDefined(typeof(SerializeField), false);
            if (isShown && field.FieldType.IsPrimitive && field.FieldType != typeof(char)) values[field.Name] = System.Convert.ToSingle(field.GetValue(script));
        }
        string path = script == null ? "guard" : Path.GetFullPath(AssetDatabase.GetAssetPath(MonoScript.FromMonoBehaviour(script)));
        IEnumerable<string> pairs = values.Where(pair => Mathf.Abs(pair.Value) < 1e6f).Select(pair => Quoted(pair.Key) + ": " + Number(pair.Value));
        return "preset: " + Quoted(path) + ", set: {" + string.Join(", ", pairs.ToArray()) + "}";
    }

    static string Point(Vector3 point)
    {
        return "(" + Number(point.x) + ", " + Number(point.z) + ")";
    }

    static string Number(float value)
    {
        return value.ToString("0.####", CultureInfo.InvariantCulture);
    }

    static string Quoted(string text)
    {
        return "\"" + text.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
    }
}
