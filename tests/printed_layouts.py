"""TP 35, FN 5, FP 10 and TN 50, in the layouts of programs and papers."""

LAYOUTS = {
    "Excel": "\tReference test +\tReference test -\nIndex +\t35\t10\nIndex -\t5\t50\n",
    "Excel, merged titles": "\t\tPredicted\t\n\t\tNo\tYes\nActual\tNo\t50\t10\n\tYes\t5\t35\n",
    "Word": "Ultrasound\tDisease present (n = 40)\tDisease absent (n = 60)\tTotal\n"
    "Positive\t35 (87.5%)\t10 (16.7%)\t45\n"
    "Negative\t5 (12.5%)\t50 (83.3%)\t55\nTotal\t40\t60\t100\n",
    "paper": "Disease No disease Total\nTest positive 35 10 45\nTest negative 5 50 55\nTotal 40 60 100\n",
    "textbook": "\tSick\tWell\nPos\t35 (TP)\t10 (FP)\nNeg\t5 (FN)\t50 (TN)\n",
    "Markdown": "| | Predicted 0 | Predicted 1 |\n|---|:-:|:-:|\n| **True 0** | 50 | 10 |\n| **True 1** | 5 | 35 |\n",
    "scikit-learn": "[[50 10]\n [ 5 35]]\n",
    "pandas": "Predicted   0   1  All\nActual\n"
    "0          50  10   60\n1           5  35   40\nAll        55  45  100\n",
    "R table": "    truth\npred  0  1\n   0 50  5\n   1 10 35\n",
    "caret": """Confusion Matrix and Statistics

          Reference
Prediction no yes
       no  50   5
       yes 10  35

               Accuracy : 0.85
                 95% CI : (0.7647, 0.9135)
    No Information Rate : 0.6
       'Positive' Class : yes
""",
    "R, wider counts": "          Reference\nPrediction  No Yes\n       No   50   5\n       Yes  10  35\n",
    "knitr": "##       y_pred\n## y_test  0  1\n##      0 50 10\n##      1  5 35\n",
    "arrows": "Predicted → Actual ↓\tPos\tNeg\nPos\t35\t5\nNeg\t10\t50\n",
    "SAS": "Table of Test by Response\nTest\tResponse\nFrequency\t0\t1\tTotal\n0\t50\t5\t55\n1\t10\t35\t45\n",
    "RapidMiner": "\ttrue No\ttrue Yes\tclass precision\npred. No\t50\t5\t90.91%\npred. Yes\t10\t35\t77.78%\n",
    "yardstick": "          Truth\nPrediction pos neg\n       pos  35  10\n       neg   5  50\n",
    "epiR": """          Outcome +    Outcome -      Total
Test +           35           10         45
Test -            5           50         55
Total            40           60        100

Point estimates and 95% CIs:
--------------------------------------------------------------
Apparent prevalence *                  0.45 (0.35, 0.55)
True prevalence *                      0.40 (0.30, 0.50)
""",
    "SPSS crosstab": "test * disease Crosstabulation\n\t\t\tdisease\t\tTotal\n\t\t\tNo\tYes\t\n"
    "test\tNegative\tCount\t50\t5\t55\n\t\t% within disease\t83.3%\t12.5%\t55.0%\n"
    "\tPositive\tCount\t10\t35\t45\n\t\t% within disease\t16.7%\t87.5%\t45.0%\n"
    "Total\t\tCount\t60\t40\t100\n\t\t% within disease\t100.0%\t100.0%\t100.0%\n",
    "SPSS classification": "Classification Table\n\tObserved\t\tPredicted\n\t\t\tdisease\t\tPercentage Correct\n"
    "\t\t\t0\t1\t\nStep 1\tdisease\t0\t50\t10\t83.3\n\t\t1\t5\t35\t87.5\n\tOverall Percentage\t\t\t\t85.0\n",
    "Stata tabulate": """           |        disease
      test |         0          1 |     Total
-----------+----------------------+----------
         0 |        50          5 |        55
         1 |        10         35 |        45
-----------+----------------------+----------
     Total |        60         40 |       100
""",
    "Stata classification": """              -------- True --------
Classified |         D            ~D  |      Total
-----------+--------------------------+-----------
     +     |        35            10  |         45
     -     |         5            50  |         55
-----------+--------------------------+-----------
   Total   |        40            60  |        100
""",
    "Weka": "=== Confusion Matrix ===\n\n  a  b   <-- classified as\n 50 10 |  a = tested_negative\n"
    "  5 35 |  b = tested_positive\n",
    "named": "TP = 35, FP = 10, TN = 50, FN = 5\n",
    "a dictionary": "{'tn': 50, 'fp': 10, 'fn': 5, 'tp': 35}\n",
    "a sentence": "There were 35 true positives, 10 false positives, 50 true negatives and 5 false negatives.\n",
    "one row": "TN\tFP\tFN\tTP\n50\t10\t5\t35\n",
}
