namespace Tilelore;

// The editor's own pixels. The map's Screen counts in those times ScreenScale.
public readonly unsafe partial struct TiledMap
{
    /// <summary>Returns the cell under one of the editor's pixels, or <see cref="Cell.None"/> off the map.</summary>
    public Cell PixelToCell(Point2 pixel, int level = 0)
    {
        CallContext call = owner.Context;
        using var scope = call.Enter(Access.Read);
        call.Use(owner);
        var scaled = new tlr_point { x = pixel.X * raw->screen_scale, y = pixel.Y * raw->screen_scale };
        uint cell;
        Status status = Native.tlr_pixel_to_cell(call.Surface, ScreenFor(call), scaled, level, 0, &cell);
        if (status == Status.OffMap) return Cell.None;
        return status >= 0 ? call.Grid.ToCell(cell) : throw call.Error(status, null);
    }

    /// <summary>Returns the editor's pixel at a cell's centre.</summary>
    public Point2 CellToPixel(Cell cell)
    {
        CallContext call = owner.Context;
        using var scope = call.Enter(Access.Read);
        call.Use(owner);
        tlr_point pixel;
        return Unscaled(Native.tlr_cell_to_pixel(call.Surface, ScreenFor(call), call.WriteCell(cell), &pixel), &pixel);
    }

    /// <summary>Returns the editor's pixel at a point of the world's own space, such as a waypoint.</summary>
    public Point2 PointToPixel(Point2 point, int level = 0)
    {
        CallContext call = owner.Context;
        using var scope = call.Enter(Access.Read);
        call.Use(owner);
        tlr_point pixel;
        return Unscaled(Native.tlr_point_to_pixel(call.Surface, ScreenFor(call), Interop.ToRaw(point), level, &pixel), &pixel);
    }

    private tlr_screen* ScreenFor(CallContext call)
    {
        tlr_screen* screen = call.Allocate<tlr_screen>(1);
        *screen = *raw->screen;
        screen->error = call.NewError();
        return screen;
    }

    private Point2 Unscaled(Status status, tlr_point* pixel)
    {
        if (status < 0) throw owner.Context.Error(status, null);
        return new Point2(pixel->x / raw->screen_scale, pixel->y / raw->screen_scale);
    }
}
