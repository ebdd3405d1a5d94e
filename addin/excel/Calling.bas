' What every cell function does: read the arguments, ask Python, and hand back real cells.
Option Explicit
Option Private Module

' kinds has a letter for each argument: "D" for data, which wants its header row.
Public Function Calculated(ByVal functionName As String, ByVal kinds As String, ByVal oneCell As Boolean, ByRef given As Variant) As Variant
    Dim retried As Boolean, cancelKey As Long
    ' Esc would open VBA's debugger. Excel still stops between two formulas.
    On Error Resume Next
    cancelKey = Application.EnableCancelKey
    Application.EnableCancelKey = xlDisabled
    On Error GoTo Failed
Again:
    Calculated = Attempted(functionName, kinds, given)
    GoTo Restore
Failed:
    If Err.Number = PYTHON_LOST And Not retried Then
        retried = True
        Resume Again
    End If
    Calculated = Failure(Err.Description, oneCell)
    Resume Restore
Restore:
    On Error Resume Next
    Application.EnableCancelKey = cancelKey
End Function

Private Function Attempted(ByVal functionName As String, ByVal kinds As String, ByRef given As Variant) As Variant
    Dim inputs() As Variant, position As Long, wantsHeader As Boolean, slot As Long
    Dim area As Range, values As Variant
    ReDim inputs(0 To UBound(given) + 1)
    inputs(0) = FixedRange()
    ' This comes before any cells are kept in Python, since counting may call our functions and keep others.
    For position = 0 To UBound(given)
        If Not IsObject(given(position)) Then
            If IsArray(given(position)) Then RequireWholeArray functionName, position, given(position)
        End If
    Next position
    For position = 0 To UBound(given)
        wantsHeader = (Mid$(kinds, position + 1, 1) = "D")
        slot = SlotOf(position, wantsHeader)
        If IsObject(given(position)) Then
            Set area = CellsToRead(given(position), wantsHeader)
            values = area.Value2 ' Value would round currency to four places
            If Uncalculated(area, values) Then
                Attempted = CVErr(xlErrNA)
                Exit Function
            End If
            inputs(position + 1) = Described(area, values, slot, given(position).Rows.Count)
        ElseIf Not IsMissing(given(position)) Then
            inputs(position + 1) = Carried(given(position), slot, CallerUses1904())
        End If
    Next position
    Attempted = ResultCells(Ask(functionName, inputs))
End Function

' The size and text of the calling formula, if it was entered over a range with Ctrl+Shift+Enter.
Private Function FixedRange() As Variant
    Dim area As Range
    On Error GoTo NoRange
    Set area = Application.Caller
    If area.HasArray Then FixedRange = Array(area.Rows.Count, area.Columns.Count, area.Cells(1, 1).Formula)
NoRange:
End Function

' A calculated array, such as FILTER's, has the dates of the workbook that calculates it.
Private Function CallerUses1904() As Boolean
    On Error GoTo NoRange
    CallerUses1904 = Application.Caller.Worksheet.Parent.Date1904
NoRange:
End Function

' The reply holds the height, the width, a number for every cell, the places of the cells that are not
' numbers, and their distinct values. The number in such a place says which of those values belongs there.
Private Function ResultCells(ByRef reply As Variant) As Variant
    Dim result() As Variant, numbers As Variant, places As Variant, others As Variant
    Dim rowCount As Long, columnCount As Long, r As Long, c As Long, i As Long, place As Long
    rowCount = reply(0)
    columnCount = reply(1)
    numbers = reply(2)
    places = reply(3)
    others = reply(4)
    For i = 0 To UBound(others)
        If VarType(others(i)) = vbLong Then others(i) = CVErr(others(i))
    Next i

    ReDim result(1 To rowCount, 1 To columnCount)
    For r = 1 To rowCount
        For c = 1 To columnCount
            result(r, c) = numbers(place)
            place = place + 1
        Next c
    Next r
    For i = 0 To UBound(places)
        place = places(i)
        result(place \ columnCount + 1, place Mod columnCount + 1) = others(CLng(numbers(place)))
    Next i
    ' Only outside an array may a text be longer than 255 characters.
    If rowCount = 1 And columnCount = 1 Then ResultCells = result(1, 1) Else ResultCells = result
End Function

Private Function Failure(ByVal reason As String, ByVal oneCell As Boolean) As Variant
    Dim result(1 To 1, 1 To 2) As Variant
    result(1, 1) = CVErr(xlErrValue)
    result(1, 2) = Left$(reason, 255)
    If oneCell Then Failure = result(1, 1) Else Failure = result
End Function
