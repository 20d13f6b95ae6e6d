// From Chaselab. Writes a trace of the running game, which Chaselab opens in its timeline.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Reflection;
using UnityEngine;
using UnityEngine.AI;

// Poses are taken before any script runs, and decisions after all have. So that the trace shows what a chaser really
// saw, its script should run before the player's.
[DefaultExecutionOrder(-32000)]
public class ChaselabLogger : MonoBehaviour
{
    public Transform player;
    [Tooltip("The script of each chaser")]
    public MonoBehaviour[] chasers = new MonoBehaviour[0];
    [Tooltip("The field or property of those scripts that holds the state. Its names should be the preset's")]
    public string stateMember = "StateName";
    [Tooltip("In the editor, a path with no folder lies beside Assets")]
    public string file = "trace.csv";

    StreamWriter writer;
    double time;
    string playerRow;
    readonly List<string> names = new List<string>();
    readonly List<string> poses = new List<string>();
    readonly List<string> paths = new List<string>();

    void OnEnable()
    {
        names.Clear();
        foreach (MonoBehaviour chaser in chasers)
        {
            string unique = chaser.name.Trim();
            while (names.Contains(unique) || unique.ToLowerInvariant() == "player" || unique == "round") unique += "_";
            names.Add(unique);
        }
        writer = new StreamWriter(file);
        writer.WriteLine("time,agent,x,z,heading,remaining,state,dest_x,dest_z,path_pending,path_partial");
        time = double.NaN;
    }

    void OnDisable()
    {
        if (writer != null) writer.Dispose();
        writer = null;
    }

    void Update()
    {
        playerRow = null;
        if (writer == null || player == null || Time.deltaTime == 0f) return;
        // Summed, so that the difference between two rows is exactly the frame's length.
        time = double.IsNaN(time) ? 0.0 : time + Time.deltaTime;
        playerRow = "player," + Pose(player) + ",,,,,,";
        poses.Clear();
        paths.Clear();
        foreach (MonoBehaviour chaser in chasers)
        {
            NavMeshAgent agent = chaser == null ? null : chaser.GetComponent<NavMeshAgent>();
            bool walks = agent != null && agent.enabled && agent.isOnNavMesh;
            poses.Add(chaser == null ? null : Pose(chaser.transform) + "," + Number(walks ? agent.remainingDistance : 0f));
            paths.Add((walks && agent.pathPending ? "1," : "0,") + (walks && agent.pathStatus == NavMeshPathStatus.PathPartial ? "1" : "0"));
        }
    }

    void LateUpdate()
    {
        if (writer == null || playerRow == null) return;
        string now = time.ToString("G17", CultureInfo.InvariantCulture) + ",";
        writer.WriteLine(now + playerRow);
        for (int index = 0; index < chasers.Length; index++)
        {
            if (chasers[index] == null || poses[index] == null) continue;
            object state = Member(chasers[index], stateMember);
            // An agent's own destination is snapped to the NavMesh, so only one that the script keeps is logged.
            Vector3? destination = Member(chasers[index], "Destination") as Vector3?;
            string place = destination.HasValue ? Number(destination.Value.x) + "," + Number(destination.Value.z) : ",";
            writer.WriteLine(now + Text(names[index]) + "," + poses[index] + "," + Text(Convert.ToString(state, CultureInfo.InvariantCulture)) + "," + place + "," + paths[index]);
        }
    }

    static object Member(object script, string name)
    {
        const BindingFlags Any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        PropertyInfo property = script.GetType().GetProperty(name, Any);
        FieldInfo field = script.GetType().GetField(name, Any);
        return property != null ? property.GetValue(script, null) : field != null ? field.GetValue(script) : null;
    }

    static string Pose(Transform body)
    {
        return Number(body.position.x) + "," + Number(body.position.z) + "," + Number(body.eulerAngles.y);
    }

    static string Number(float value)
    {
        return value.ToString("G9", CultureInfo.InvariantCulture);
    }

    // The apostrophe keeps a spreadsheet from running a name as a formula. Chaselab takes it off again.
    static string Text(string text)
    {
        if (text.TrimStart('\'').IndexOfAny("=+-@".ToCharArray()) == 0) text = "'" + text;
        return text.IndexOfAny(",;\"\r\n\t".ToCharArray()) < 0 ? text : "\"" + text.Replace("\"", "\"\"") + "\"";
    }
}
