// From Chaselab. Writes a trace of the running game to a file, to Chaselab as it listens, or to both.
// Chaselab's sliders then set the chasers' fields. The game never waits for it, and plays on without it.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Text;
using System.Text.RegularExpressions;
using UnityEngine;
using UnityEngine.AI;

// Poses are taken before any script runs, and decisions after all have. So that the trace shows what a chaser really
// saw, its script should run before the player's.
[DefaultExecutionOrder(-32000)]
public class ChaselabLogger : MonoBehaviour
{
    public Transform player;
    [Tooltip("The script of each chaser. Others of the same classes, and any from Chaselab, are found as they are spawned")]
    public MonoBehaviour[] chasers = new MonoBehaviour[0];
    [Tooltip("The field or property of those scripts that holds the state. Its names should be the preset's")]
    public string stateMember = "StateName";
    [Tooltip("In the editor, a path with no folder lies beside Assets. Empty for none")]
    public string file = "trace.csv";
    [Tooltip("The port of this computer on which Chaselab listens. 0 for none")]
    public int port = 7341;

    // What a script from Chaselab senses that poses cannot give, by the names of its columns and of its fields.
    static readonly string[] Senses = { "visibility", "player_hidden", "player_crouching", "heard", "alerted", "health", "stunned", "striking", "strike_ready", "dice" };
    static readonly string Header = "time,agent,x,z,heading,remaining,state,dest_x,dest_z,path_pending,path_partial,tuned,halted,"
        + string.Join(",", Senses) + ",noise_x,noise_z,alarm_x,alarm_z,spot_x,spot_z\n";
    static readonly Regex Field = new Regex("(?:^|,)(\"(?:[^\"]|\"\")*\"|[^,]*)");
    // Until the trace is longer than this many bytes, Chaselab is sent all of it, however late it begins to listen.
    const int MostKept = 16 << 20;

    class Logged
    {
        public MonoBehaviour script;
        public string name, pose, path, tuned = "";
    }

    readonly List<Logged> logged = new List<Logged>();
    readonly List<byte> kept = new List<byte>(), heard = new List<byte>();
    readonly HashSet<Type> classes = new HashSet<Type>();
    StreamWriter writer;
    Socket socket;
    bool hasBegun, hasDroppedRows, isConnected;
    int sent;
    double time = double.NaN;
    float nextTry;
    string playerRow;

    void OnEnable()
    {
        if (file != "") writer = new StreamWriter(file, hasBegun);
        if (!hasBegun) Add(Header);
        hasBegun = true;
    }

    void OnDisable()
    {
        if (writer != null) writer.Dispose();
        writer = null;
        if (port > 0 && isConnected) Exchange();
    }

    void OnDestroy()
    {
        HangUp();
    }

    void Update()
    {
        if (port > 0) Exchange();
        playerRow = null;
        if (player == null || Time.deltaTime == 0f) return;
        FindChasers();
        if (logged.Count == 0) return;
        // Summed, so that the difference between two rows is exactly the frame's length.
        time = double.IsNaN(time) ? 0.0 : time + Time.deltaTime;
        playerRow = "player," + Pose(player) + ",,,,,,";
        foreach (Logged chaser in logged)
        {
            chaser.pose = null;
            if (chaser.script == null || !chaser.script.isActiveAndEnabled) continue;
            NavMeshAgent agent = chaser.script.GetComponent<NavMeshAgent>();
            bool walks = agent != null && agent.enabled && agent.isOnNavMesh;
            // A script from Chaselab decides nothing while it is off the NavMesh.
            if (!walks && IsGenerated(chaser.script)) continue;
            chaser.pose = Pose(chaser.script.transform) + "," + Number(walks ? agent.remainingDistance : 0f);
            chaser.path = (walks && agent.pathPending ? "1," : "0,") + (walks && agent.pathStatus == NavMeshPathStatus.PathPartial ? "1" : "0");
        }
    }

    static NavMeshAgent[] AllAgents()
    {
#if UNITY_6000_4_OR_NEWER
        return FindObjectsByType<NavMeshAgent>();
#else
        return FindObjectsByType<NavMeshAgent>(FindObjectsSortMode.None);
#endif
    }

    void FindChasers()
    {
        MonoBehaviour[] listed = chasers.Where(script => script != null).ToArray();
        classes.UnionWith(listed.Select(script => script.GetType()));
        IEnumerable<MonoBehaviour> onAgents = AllAgents().SelectMany(agent => agent.GetComponents<MonoBehaviour>());
        foreach (MonoBehaviour script in listed.Concat(onAgents.Where(script => script != null && (classes.Contains(script.GetType()) || IsGenerated(script)))))
        {
            if (logged.Exists(known => ReferenceEquals(known.script, script))) continue;
            string wanted = script.name.Trim(), unique = wanted;
            for (int count = 2; logged.Exists(known => known.name == unique) || unique == "" || unique.ToLowerInvariant() == "player" || unique == "round"; count++) unique = wanted + "_" + count;
            logged.Add(new Logged { script = script, name = unique });
        }
    }

    void LateUpdate()
    {
        if (playerRow == null) return;
        string now = time.ToString("G17", CultureInfo.InvariantCulture) + ",";
        StringBuilder rows = new StringBuilder(now + playerRow + "\n");
        foreach (Logged chaser in logged.Where(chaser => chaser.script != null && chaser.pose != null))
        {
            string state = Convert.ToString(Member(chaser.script, stateMember), CultureInfo.InvariantCulture);
            // An agent's own destination is snapped to the NavMesh, so only one that the script keeps is logged.
            rows.Append(now + Text(chaser.name) + "," + chaser.pose + "," + Text(state) + "," + Point(Member(chaser.script, "Destination")) + "," + chaser.path + "," + Text(chaser.tuned));
            if (IsGenerated(chaser.script))
            {
                rows.Append(",");
                foreach (object reading in Senses.Select(sense => Member(chaser.script, Regex.Replace(sense, "_(.)", found => found.Groups[1].Value.ToUpperInvariant()))))
                {
                    rows.Append(reading is bool || reading is float ? "," + Number(Convert.ToSingle(reading)) : ",");
                }
                rows.Append("," + Point(Member(chaser.script, "noise")) + "," + Point(Member(chaser.script, "alarm")) + "," + Point(Member(chaser.script, "spot")));
            }
            rows.Append("\n");
            chaser.tuned = "";
        }
        Add(rows.ToString());
    }

    void Add(string text)
    {
        if (writer != null) writer.Write(text);
        if (port <= 0) return;
        if (kept.Count > MostKept)
        {
            hasDroppedRows = true;
            if (!isConnected || sent * 2 < MostKept) HangUp();
            kept.RemoveRange(0, sent);
            sent = 0;
        }
        kept.AddRange(Encoding.UTF8.GetBytes(text));
    }

    void HangUp()
    {
        if (socket != null) socket.Close();
        socket = null;
        isConnected = false;
        sent = 0;
        heard.Clear();
        if (!hasDroppedRows) return;
        kept.Clear();
        kept.AddRange(Encoding.UTF8.GetBytes(Header));
        hasDroppedRows = false;
    }

    void Exchange()
    {
        try
        {
            if (!isConnected && socket != null) isConnected = socket.Poll(0, SelectMode.SelectWrite);
            if (!isConnected && Time.unscaledTime >= nextTry)
            {
                HangUp();
                nextTry = Time.unscaledTime + 0.5f;
                socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { Blocking = false, NoDelay = true };
                socket.Connect(IPAddress.Loopback, port);
            }
            if (!isConnected) return;
            if (socket.Poll(0, SelectMode.SelectRead) && !Receive()) HangUp();
            else if (sent < kept.Count) sent += socket.Send(kept.GetRange(sent, Math.Min(kept.Count - sent, 1 << 18)).ToArray());
        }
        catch (SocketException fault)
        {
            if (fault.SocketErrorCode != SocketError.WouldBlock && fault.SocketErrorCode != SocketError.InProgress) HangUp();
        }
    }

    // Returns whether the connection is still of use.
    bool Receive()
    {
        byte[] bytes = new byte[4096];
        int count = socket.Receive(bytes);
        heard.AddRange(bytes.Take(count));
        for (int end = heard.IndexOf(10); end >= 0; end = heard.IndexOf(10))
        {
            Obey(Encoding.UTF8.GetString(heard.GetRange(0, end).ToArray()).Trim());
            heard.RemoveRange(0, end + 1);
        }
        return count > 0 && heard.Count <= bytes.Length;
    }

    // Takes "set,AGENT,ENGINE_NAME,VALUE".
    void Obey(string line)
    {
        string[] fields = Field.Matches(line).Cast<Match>().Select(found => found.Groups[1].Value)
            .Select(text => text.Length > 1 && text[0] == '"' ? text.Substring(1, text.Length - 2).Replace("\"\"", "\"") : text).ToArray();
        Logged chaser = fields.Length == 4 && fields[0] == "set" ? logged.Find(known => known.name == fields[1] && known.script != null) : null;
        float value;
        if (chaser == null || !float.TryParse(fields[3], NumberStyles.Float, CultureInfo.InvariantCulture, out value)) return;
        if (ChaselabValues.Set(chaser.script, chaser.script.GetComponent<NavMeshAgent>(), fields[2], value))
        {
            chaser.tuned += (chaser.tuned == "" ? "" : "|") + fields[2] + "=" + fields[3];
        }
    }

    static bool IsGenerated(MonoBehaviour script)
    {
        return script.GetType().GetField("PresetName", BindingFlags.Static | BindingFlags.Public | BindingFlags.FlattenHierarchy) != null;
    }

    // Class by class, since a type does not list what its base classes keep private.
    static object Member(object script, string name)
    {
        const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        for (Type type = script.GetType(); type != null; type = type.BaseType)
        {
            PropertyInfo property = type.GetProperty(name, Own);
            FieldInfo field = type.GetField(name, Own);
            if (property != null || field != null) return property != null ? property.GetValue(script, null) : field.GetValue(script);
        }
        return null;
    }

    static string Pose(Transform body)
    {
        return Point(body.position) + "," + Number(body.eulerAngles.y);
    }

    static string Point(object point)
    {
        return point is Vector3 ? Number(((Vector3)point).x) + "," + Number(((Vector3)point).z) : ",";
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
