// From Chaselab. Sets your own script's fields, and the NavMeshAgent's, from an exported JSON file.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using UnityEngine;
using UnityEngine.AI;
using UnityEngine.Serialization;

[DefaultExecutionOrder(-200)] // Before the script that it sets.
public class ChaselabValues : MonoBehaviour
{
    [Tooltip("The .json file that Chaselab exported")]
    public TextAsset values;
    [Tooltip("The script whose fields take the values")]
    public MonoBehaviour target;
    [Tooltip("A file to watch while the game runs. In the editor it is the Values file, unless you name another")]
    public string watchedFile = "";

    // JsonUtility would ignore a misspelt key in silence, and cannot set a NavMeshAgent.
    static readonly Regex Pair = new Regex(@"""((?:[^""\\]|\\.)*)""\s*:\s*(-?[0-9][0-9.eE+-]*)");

    string applied;
    float nextLook;

    void Awake()
    {
#if UNITY_EDITOR
        if (watchedFile == "" && values != null) watchedFile = UnityEditor.AssetDatabase.GetAssetPath(values);
#endif
        // A script from Chaselab takes its export's values as it wakes, which would be after these.
        MethodInfo takeExported = target == null ? null : target.GetType().GetMethod("TakeExportedValues", BindingFlags.Instance | BindingFlags.NonPublic);
        if (takeExported != null) takeExported.Invoke(target, null);
        if (values != null) Apply(values.text);
        Reload();
    }

    void Update()
    {
        if (Time.unscaledTime < nextLook) return;
        nextLook = Time.unscaledTime + 0.2f;
        Reload();
    }

    void Reload()
    {
        try
        {
            string json = watchedFile != "" && File.Exists(watchedFile) ? File.ReadAllText(watchedFile) : applied;
            if (json != applied) Apply(json);
        }
        catch (IOException)
        {
            // It is being replaced. The next look will find it.
        }
    }

    public void Apply(string json)
    {
        applied = json;
        NavMeshAgent agent = GetComponent<NavMeshAgent>();
        foreach (Match pair in Pair.Matches(json))
        {
            string key = Regex.Unescape(pair.Groups[1].Value);
            float value = float.Parse(pair.Groups[2].Value, NumberStyles.Float, CultureInfo.InvariantCulture);
            if (!Set(target, agent, key, value)) Debug.LogWarning("Chaselab: \"" + key + "\" matches no field on " + name + ". Change its engine name in Chaselab's Export window.", this);
        }
    }

    // Both are tried, since most enemy scripts copy a speed of their own onto the agent.
    public static bool Set(MonoBehaviour target, NavMeshAgent agent, string key, float value)
    {
        return SetField(target, key, value) | SetAgent(agent, key, value);
    }

    static bool SetField(MonoBehaviour target, string key, float value)
    {
        List<FieldInfo> fields = new List<FieldInfo>();
        for (Type type = target == null ? null : target.GetType(); type != null && type != typeof(MonoBehaviour); type = type.BaseType)
        {
            fields.AddRange(type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly));
        }
        fields.RemoveAll(field => !field.FieldType.IsPrimitive || field.FieldType == typeof(char));
        FieldInfo found = fields.Find(field => field.GetCustomAttributes(false).OfType<FormerlySerializedAsAttribute>().Any(former => former.oldName == key))
            ?? fields.Find(field => field.Name == key)
            ?? fields.Find(field => Loosely(field.Name) == Loosely(key));
        if (found != null) found.SetValue(target, Convert.ChangeType(value, found.FieldType, CultureInfo.InvariantCulture));
        return found != null;
    }

    static bool SetAgent(NavMeshAgent agent, string key, float value)
    {
        if (agent == null) return false;
        switch (Loosely(key))
        {
            case "speed": agent.speed = value; return true;
            case "acceleration": agent.acceleration = value; return true;
            case "angularspeed": case "turnrate": agent.angularSpeed = value; return true;
            case "stoppingdistance": agent.stoppingDistance = value; return true;
            default: return false;
        }
    }

    // So that lose_scale finds loseScale.
    static string Loosely(string name)
    {
        return new string(name.Where(char.IsLetterOrDigit).ToArray()).ToLowerInvariant();
    }
}
