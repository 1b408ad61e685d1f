namespace Tilelore;

/// <summary>The kind of unit that a field or a route was filled for. Use it under its world's lock.</summary>
internal sealed class RememberedUnit
{
    private MoverDef own = new(), merged = new();

    /// <summary>Copies an array that its owner may change. An equal earlier copy is reused, to make no garbage.</summary>
    public static T[]? Copy<T>(T[]? items, T[]? earlier)
    {
        if (items == null) return null;
        bool equal = items.Length == earlier?.Length;
        for (int i = 0; equal && i < items.Length; i++) equal = EqualityComparer<T>.Default.Equals(items[i], earlier![i]);
        return equal ? earlier : (T[])items.Clone();
    }

    /// <summary>This unit, with the options that were set in <paramref name="rules"/>. It lasts until the next call.</summary>
    public MoverDef With(MoverDef rules)
    {
        merged.Reset();
        merged.TakeGiven(own);
        merged.TakeGiven(rules);
        return merged;
    }

    public void Amend(MoverDef rules)
    {
        With(rules);
        KeepMerged();
    }

    public void Replace(MoverDef rules)
    {
        merged.Reset();
        merged.TakeGiven(rules);
        KeepMerged();
    }

    public void Replace(RememberedUnit other) => Replace(other.own);

    private void KeepMerged()
    {
        merged.CopyArrays(own);
        (own, merged) = (merged, own);
    }
}
